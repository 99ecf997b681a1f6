// What every pass may assume of a graph and must leave true. A build with assertions checks it
// after each pass, so that a fault is reported by the name of the pass that made it.
#pragma once

#include "isa/vliw/compiler/graph/graph.h"

// Each form keeps the rules on basic blocks and operands.
typedef enum {
    FORM_SSA,         // one definition for each value, which dominates its uses
    FORM_VARIABLES,   // no phis; every value that is read is defined somewhere
    FORM_CONSTRAINED, // and a fetch or a write finds each four of its words in one register
} GraphForm;

// One sentence for each broken rule, with its basic block and operation.
StringList graph_faults(Arena *arena, const OpGraph *graph, GraphForm form);

// Unless `faults` is empty, prints them with the graph and aborts.
void graph_abort_on(StringList faults, const OpGraph *graph, const char *pass);

#ifdef NDEBUG
#define VALIDATE(graph, faults, pass) ((void)0)
#else
#define VALIDATE(graph, faults, pass) graph_abort_on(faults, graph, pass)
#endif

// Makes the call, after which the graph must be in this form.
#define RUN_PASS(graph, form, call)                                                                \
    do {                                                                                           \
        call;                                                                                      \
        VALIDATE(graph, graph_faults((graph)->arena, graph, form), #call);                         \
    } while (0)
