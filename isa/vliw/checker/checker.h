// Derives from a finished program alone whether the hardware could run it. It shares no logic with
// the compiler, and runs on everything that the compiler makes and every listing that is read.
#pragma once

#include "isa/vliw/machine/machine.h"

// X(id, name, whether packing the operations afresh mends it)
#define VLIW_RULES(X)                                                                              \
    X(SLOTS, "slots", true)                                                                        \
    X(MISSING_OPERATION, "missing-operation", false)                                               \
    X(WIDE_OPERATION, "wide-operation", false)                                                     \
    X(CHANNELS, "channels", true)                                                                  \
    X(T_SLOT, "t-slot", true)                                                                      \
    X(SAME_DESTINATION, "same-destination", false)                                                 \
    X(EXCLUSIVE, "exclusive", true)                                                                \
    X(READ_PORTS, "read-ports", true)                                                              \
    X(T_CONSTANTS, "t-constants", true)                                                            \
    X(CONSTANT_PORTS, "constant-ports", true)                                                      \
    X(CONSTANT_WINDOWS, "constant-windows", false)                                                 \
    X(LITERALS, "literals", true)                                                                  \
    X(MODIFIERS, "modifiers", false)                                                               \
    X(REGISTERS, "registers", false)                                                               \
    X(INTERPOLATION, "interpolation", false)                                                       \
    X(FORWARDING, "forwarding", false)                                                             \
    X(TEMPORARIES, "temporaries", false)                                                           \
    X(QUEUES, "queues", false)                                                                     \
    X(INDEX_REGISTER, "index-register", false)                                                     \
    X(PREDICATE, "predicate", false)                                                               \
    X(CLAUSE_SIZE, "clause-size", true)                                                            \
    X(FETCH_ORDER, "fetch-order", true)                                                            \
    X(MEMORY_OPERANDS, "memory-operands", false)                                                   \
    X(MEMORY_SIZE, "memory-size", false)                                                           \
    X(STACK, "stack", false)                                                                       \
    X(JUMPS, "jumps", false)                                                                       \
    X(PUSH_ERRATUM, "push-erratum", true)                                                          \
    X(EXPORTS, "exports", true)                                                                    \
    X(PROGRAM_END, "program-end", true)

typedef enum {
#define X(id, name, mended) VLIW_RULE_##id,
    VLIW_RULES(X)
#undef X
} VliwRule;

typedef struct {
    VliwRule rule;
    bool is_chip_specific; // other chips of the architecture would run it
    Location location;
    const VliwBundle *bundle; // NULL if it concerns none
    const char *message;      // says what is wrong and why; ends with the rule's name in brackets
} VliwViolation;

typedef ARRAY(VliwViolation) VliwViolations;

// Every broken rule, in the program's order.
VliwViolations vliw_check(Arena *arena, const VliwProgram *program);

// Whether the rule is about how operations are placed, and not about what they compute.
bool vliw_rule_concerns_packing(VliwRule rule);
