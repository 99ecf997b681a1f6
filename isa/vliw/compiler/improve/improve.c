#include "isa/vliw/compiler/improve/improve.h"

#include "isa/vliw/compiler/graph/validate.h"

void improve_graph(OpGraph *graph, bool as_written, int live_limit) {
    VALIDATE(graph, graph_faults(graph->arena, graph, FORM_SSA), "building it");
    RUN_PASS(graph, FORM_SSA, graph_remove_dead(graph));
    RUN_PASS(graph, FORM_SSA, improve_lds_reads(graph));
    if (!as_written)
        RUN_PASS(graph, FORM_SSA, improve_chains(graph));
    RUN_PASS(graph, FORM_SSA, improve_fuse(graph));
    if (live_limit)
        RUN_PASS(graph, FORM_SSA, improve_spill(graph, live_limit));
}
