#include "isa/vliw/expression/pack.h"

#include "isa/vliw/compiler/arithmetic/floats.h"
#include "isa/vliw/compiler/finish.h"
#include "isa/vliw/compiler/improve/improve.h"

#include <math.h>

// A test has a mask as well, and whichever of the two nothing reads is dropped later.
typedef struct {
    Word value, mask;
} LoweredNode;

static Word binary(OpBuilder *builder, RealOperation operation, Word a, Word b) {
    return float_operate(builder, operation, a, b, (Word){0});
}

static Word unary(OpBuilder *builder, RealOperation operation, Word a) {
    return binary(builder, operation, a, (Word){0});
}

// Where regrouping is allowed, (x + 1) + 2 is x + 3, and x + 0 is x.
static Word with_constants_joined(OpBuilder *builder, VliwOpcode opcode, Word a, Word b) {
    const Operation *inner = graph_defined_by(builder->graph, a, opcode);
    if (builder->ignores_zeros_signs && opcode == VLIW_ADD && word_is_constant(b) &&
        float_from_bits(b.id) == 0)
        return alu1(builder, VLIW_MOV, a);
    if (builder->reassociates && inner && word_is_constant(b) && word_is_constant(inner->words[1]))
        return alu2(builder, opcode, inner->words[0], alu2(builder, opcode, inner->words[1], b));
    return alu2(builder, opcode, a, b);
}

static Word lower_test(OpBuilder *builder, FormulaOperation operation, LoweredNode a,
                       LoweredNode b) {
    switch (operation) {
    case FORMULA_OR:
        return alu2(builder, VLIW_OR_INT, a.mask, b.mask);
    case FORMULA_AND:
        return alu2(builder, VLIW_AND_INT, a.mask, b.mask);
    case FORMULA_EQUAL:
        return alu2(builder, VLIW_SETE_DX10, a.value, b.value);
    case FORMULA_NOT_EQUAL:
        return alu2(builder, VLIW_SETNE_DX10, a.value, b.value);
    case FORMULA_AT_MOST:
        return alu2(builder, VLIW_SETGE_DX10, b.value, a.value);
    case FORMULA_AT_LEAST:
        return alu2(builder, VLIW_SETGE_DX10, a.value, b.value);
    case FORMULA_LESS:
        return alu2(builder, VLIW_SETGT_DX10, b.value, a.value);
    default:
        return alu2(builder, VLIW_SETGT_DX10, a.value, b.value);
    }
}

static Word lower_arithmetic(OpBuilder *builder, FormulaOperation operation, Word a, Word b,
                             Word c) {
    static const RealOperation direct[] = {
        [FORMULA_NEGATE] = REAL_NEGATE,    [FORMULA_DIVIDE] = REAL_DIVIDE,
        [FORMULA_SIN] = REAL_SINE,         [FORMULA_COS] = REAL_COSINE,
        [FORMULA_EXP] = REAL_EXP,          [FORMULA_EXP2] = REAL_EXP2,
        [FORMULA_LOG] = REAL_LOG,          [FORMULA_LOG2] = REAL_LOG2,
        [FORMULA_LOG10] = REAL_LOG10,      [FORMULA_POW] = REAL_POWER,
        [FORMULA_SQRT] = REAL_SQUARE_ROOT, [FORMULA_ABS] = REAL_ABSOLUTE,
        [FORMULA_MIN] = REAL_MINIMUM,      [FORMULA_MAX] = REAL_MAXIMUM,
        [FORMULA_FLOOR] = REAL_FLOOR,      [FORMULA_CEIL] = REAL_CEILING,
        [FORMULA_TRUNC] = REAL_TRUNCATE,   [FORMULA_RINT] = REAL_ROUND_EVEN,
        [FORMULA_MAD] = REAL_MULTIPLY_ADD,
    };
    switch (operation) {
    case FORMULA_ADD:
        return with_constants_joined(builder, VLIW_ADD, a, b);
    case FORMULA_SUBTRACT:
        return with_constants_joined(builder, VLIW_ADD, a, word_negated(b));
    case FORMULA_MULTIPLY:
        return with_constants_joined(builder, VLIW_MUL_IEEE, a, b);
    case FORMULA_TAN: {
        Word sine = unary(builder, REAL_SINE, a);
        return binary(builder, REAL_DIVIDE, sine, unary(builder, REAL_COSINE, a));
    }
    case FORMULA_EXP10:
        return unary(builder, REAL_EXP2,
                     binary(builder, REAL_MULTIPLY, a, word_float((float)(M_LN10 / M_LN2))));
    case FORMULA_RSQRT:
        return alu1(builder, VLIW_RSQ_IEEE, a);
    case FORMULA_RCP:
        return binary(builder, REAL_DIVIDE, word_float(1), a);
    case FORMULA_FRACT:
        return alu1(builder, VLIW_FRACT, a);
    case FORMULA_SATURATE:
        return builder_saturate(builder, a);
    case FORMULA_CLAMP:
        return binary(builder, REAL_MINIMUM, binary(builder, REAL_MAXIMUM, a, b), c);
    case FORMULA_FMA:
        return float_operate(
            builder, builder->graph->target->has_fma ? REAL_FUSED_MULTIPLY_ADD : REAL_MULTIPLY_ADD,
            a, b, c);
    case FORMULA_MIX:
        return float_operate(builder, REAL_MULTIPLY_ADD, binary(builder, REAL_SUBTRACT, b, a), c,
                             a);
    case FORMULA_STEP:
        return alu2(builder, VLIW_SETGE, b, a);
    default:
        return float_operate(builder, direct[operation], a, b, c);
    }
}

static LoweredNode lower_node(OpBuilder *builder, const FormulaNode *node,
                              const LoweredNode *lowered) {
    LoweredNode a = lowered[node->operands[0]], b = lowered[node->operands[1]],
                c = lowered[node->operands[2]];
    builder->location = node->location;
    if (node->operation == FORMULA_NUMBER)
        return (LoweredNode){.value = word_float(node->number)};
    if (node->operation == FORMULA_INPUT)
        return (LoweredNode){.value = builder_input(builder, node->input / 4, node->input % 4)};
    if (node->operation == FORMULA_CHOOSE)
        return (LoweredNode){.value = alu_choose(builder, a.mask, b.value, c.value)};
    if (!formula_is_test(node->operation))
        return (LoweredNode){
            .value = lower_arithmetic(builder, node->operation, a.value, b.value, c.value)};
    Word mask = lower_test(builder, node->operation, a, b);
    return (LoweredNode){alu_choose(builder, mask, word_float(1), word_float(0)), mask};
}

// No later operation is there to take a result's sign, but a product can give it to a factor.
static Word as_result(OpBuilder *builder, Word word) {
    const Operation *move = graph_defined_by(builder->graph, word, VLIW_MOV);
    const Operation *product =
        move ? graph_defined_by(builder->graph, word_negated(move->words[0]), VLIW_MUL_IEEE) : NULL;
    if (product)
        word = binary(builder, REAL_MULTIPLY, word_negated(product->words[0]), product->words[1]);
    return builder_in_register(builder, word);
}

static OpGraph *lower(Arena *arena, const Formula *formula, const Target *target, bool as_written) {
    OpGraph *graph = graph_new(arena, target);
    OpBuilder builder = {.graph = graph,
                         .block = graph_add_block(graph),
                         .reassociates = !as_written,
                         .ignores_zeros_signs = !as_written,
                         .values = {.arena = arena}};
    LoweredNode *lowered = ARENA_ARRAY(arena, LoweredNode, formula->nodes.count);
    for (int i = 0; i < formula->nodes.count; i++)
        lowered[i] = lower_node(&builder, &formula->nodes.items[i], lowered);
    graph->kept = graph_new_op(graph, KIND_UNDEFINED, formula->results.count, 0, (Location){0});
    for (int i = 0; i < formula->results.count; i++)
        graph->kept->words[i] = as_result(&builder, lowered[formula->results.items[i]].value);
    return graph;
}

VliwProgram *formula_pack(Arena *arena, const Formula *formula, const Target *target,
                          bool as_written, Diagnostics *diagnostics) {
    Kernel kernel = {"expression", {EXPRESSION_PATH, 1, 1}, LANGUAGE_ISA, .stage = STAGE_COMPUTE};
    VliwProgram *program = ARENA_NEW(arena, VliwProgram);
    *program = (VliwProgram){.kernel = arena_copy(arena, &kernel, sizeof kernel),
                             .target = *target,
                             .fetches_count_elements = true};
    for (int i = 0; i < formula->inputs.count; i++)
        ARRAY_PUSH(arena, &program->operands,
                   (VliwNamedRegister){formula->inputs.items[i], i / 4, i % 4});
    Arena *scratch = arena_create();
    OpGraph *graph = lower(scratch, formula, &program->target, as_written);
    improve_graph(graph, as_written, 0);
    bool fits = finish_program(arena, graph, VLIW_MAX_GPRS, true, program);
    arena_destroy(scratch);
    if (!fits)
        diagnose(diagnostics, DIAGNOSTIC_LIMIT, kernel.location,
                 "the expression needs more than %d registers", VLIW_MAX_GPRS);
    return fits ? program : NULL;
}
