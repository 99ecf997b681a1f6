// The expressions of `kanalyze pack -e` and of the lesson: C's arithmetic on floats.
//
// A name that nothing assigns is an input, commas or semicolons part several results, and
// `name = ...` names a value for what follows. The results are the values that nothing else reads.
#pragma once

#include "support/diagnostics.h"

// What diagnostics call the expression.
#define EXPRESSION_PATH "<expression>"

// X(id, a function's name or an operator's symbol, operands, whether its result is never rounded)
#define FORMULA_OPERATIONS(X)                                                                      \
    X(NUMBER, "", 0, true)                                                                         \
    X(INPUT, "", 0, true)                                                                          \
    X(NEGATE, "", 1, true)                                                                         \
    X(CHOOSE, "", 3, true)                                                                         \
    X(OR, "||", 2, true)                                                                           \
    X(AND, "&&", 2, true)                                                                          \
    X(EQUAL, "==", 2, true)                                                                        \
    X(NOT_EQUAL, "!=", 2, true)                                                                    \
    X(AT_MOST, "<=", 2, true)                                                                      \
    X(AT_LEAST, ">=", 2, true)                                                                     \
    X(LESS, "<", 2, true)                                                                          \
    X(GREATER, ">", 2, true)                                                                       \
    X(ADD, "+", 2, false)                                                                          \
    X(SUBTRACT, "-", 2, false)                                                                     \
    X(MULTIPLY, "*", 2, false)                                                                     \
    X(DIVIDE, "/", 2, false)                                                                       \
    X(SIN, "sin", 1, false)                                                                        \
    X(COS, "cos", 1, false)                                                                        \
    X(TAN, "tan", 1, false)                                                                        \
    X(EXP, "exp", 1, false)                                                                        \
    X(EXP2, "exp2", 1, false)                                                                      \
    X(EXP10, "exp10", 1, false)                                                                    \
    X(LOG, "log", 1, false)                                                                        \
    X(LOG2, "log2", 1, false)                                                                      \
    X(LOG10, "log10", 1, false)                                                                    \
    X(POW, "pow", 2, false)                                                                        \
    X(SQRT, "sqrt", 1, false)                                                                      \
    X(RSQRT, "rsqrt", 1, false)                                                                    \
    X(RCP, "rcp", 1, false)                                                                        \
    X(ABS, "abs", 1, true)                                                                         \
    X(MIN, "min", 2, true)                                                                         \
    X(MAX, "max", 2, true)                                                                         \
    X(FLOOR, "floor", 1, true)                                                                     \
    X(CEIL, "ceil", 1, true)                                                                       \
    X(TRUNC, "trunc", 1, true)                                                                     \
    X(RINT, "rint", 1, true)                                                                       \
    X(FRACT, "fract", 1, false)                                                                    \
    X(SATURATE, "saturate", 1, true)                                                               \
    X(CLAMP, "clamp", 3, true)                                                                     \
    X(MAD, "mad", 3, false)                                                                        \
    X(FMA, "fma", 3, false)                                                                        \
    X(MIX, "mix", 3, false)                                                                        \
    X(STEP, "step", 2, true)

typedef enum {
#define X(id, spelling, operands, exact) FORMULA_##id,
    FORMULA_OPERATIONS(X)
#undef X
        FORMULA_OPERATION_COUNT
} FormulaOperation;

typedef struct {
    const char *spelling;
    int operand_count;
    bool is_exact;
} FormulaOperationInfo;

const FormulaOperationInfo *formula_info(FormulaOperation operation);

// Whether it gives 1 or 0. Only such a node is an operand of && and ||, or the first of ?:.
static inline bool formula_is_test(FormulaOperation operation) {
    return operation >= FORMULA_OR && operation <= FORMULA_GREATER;
}

typedef struct {
    FormulaOperation operation;
    int operands[3]; // earlier nodes
    float number;
    int input; // among the formula's
    Location location;
} FormulaNode;

typedef struct {
    ARRAY(FormulaNode) nodes;
    StringList inputs; // in the order of their first use
    IntList results;   // nodes
} Formula;

// NULL, with the first mistake and its place in `diagnostics`, if the text is malformed.
const Formula *formula_parse(Arena *arena, const char *text, Diagnostics *diagnostics);
