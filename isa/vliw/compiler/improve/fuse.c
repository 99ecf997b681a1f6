#include "isa/vliw/compiler/improve/improve.h"

#include "isa/vliw/compiler/graph/known_bits.h"

static Operation *definition_in(const OpGraph *graph, Word word, int block) {
    Operation *op = graph->values.items[word_reads(word)].definition;
    return op && op->kind == KIND_ALU && op->block == block ? op : NULL;
}

static bool is_used_once(const OpGraph *graph, Word word) {
    return graph->values.items[word_reads(word)].uses == 1;
}

static bool is_integer_product(const OpGraph *graph, const Operation *op) {
    if (op->opcode == VLIW_LSHL)
        return word_is_constant(op->words[1]) && op->words[1].id < 24 &&
               known_width(graph, op->words[0]) <= 24;
    return op->opcode == VLIW_MUL_UINT24 || op->opcode == VLIW_MUL_INT24;
}

// MULADD rounds twice, as the two operations do, so joining them changes no result. A product with
// other users is repeated only if that keeps no more values alive.
const Operation *improve_fusable_product(const OpGraph *graph, const Operation *sum, Word word) {
    const Operation *product = definition_in(graph, word, sum->block);
    if (!product || !op_is_unmodified(product) || word.absolute || sum->scale != SCALE_NONE)
        return NULL;
    bool fits = sum->opcode == VLIW_ADD
                    ? product->opcode == VLIW_MUL_IEEE && !product->words[0].absolute &&
                          !product->words[1].absolute
                    : sum->opcode == VLIW_ADD_INT && is_integer_product(graph, product);
    return fits && (is_used_once(graph, word) || !word_reads(product->words[1])) ? product : NULL;
}

static void fuse_multiply_add(const OpGraph *graph, Operation *sum, const int *depth) {
    if (!op_is(sum, VLIW_ADD) && !op_is(sum, VLIW_ADD_INT))
        return;
    int first = depth[word_reads(sum->words[1])] > depth[word_reads(sum->words[0])];
    for (int i = 0; i < 2; i++) {
        Word word = sum->words[first ^ i], addend = sum->words[first ^ i ^ 1];
        const Operation *product = improve_fusable_product(graph, sum, word);
        if (!product || addend.absolute)
            continue;
        sum->words[0] = word.negate ? word_negated(product->words[0]) : product->words[0];
        sum->words[1] =
            product->opcode == VLIW_LSHL ? word_int(1 << product->words[1].id) : product->words[1];
        sum->words[2] = addend;
        sum->word_count = 3;
        sum->opcode = sum->opcode == VLIW_ADD             ? VLIW_MULADD_IEEE
                      : product->opcode == VLIW_MUL_INT24 ? VLIW_MULADD_INT24
                                                          : VLIW_MULADD_UINT24;
        return;
    }
}

static VliwScale scale_of(const Operation *op) {
    if (!op_is(op, VLIW_MUL_IEEE) || op->scale != SCALE_NONE)
        return SCALE_NONE;
    return word_is(op->words[1], float_bits(2))      ? SCALE_TIMES_2
           : word_is(op->words[1], float_bits(4))    ? SCALE_TIMES_4
           : word_is(op->words[1], float_bits(0.5F)) ? SCALE_HALF
                                                     : SCALE_NONE;
}

// The scaling or clamping operation becomes the one that feeds it, with an output modifier.
static void fuse_output_modifier(const OpGraph *graph, Operation *op) {
    VliwScale scale = scale_of(op);
    if (scale == SCALE_NONE && !(op_is(op, VLIW_MOV) && op->clamp))
        return;
    const Operation *source = definition_in(graph, op->words[0], op->block);
    if (!source || !word_is_plain(op->words[0]) || !is_used_once(graph, op->words[0]) ||
        !(op_flags(source) & OP_FLOAT_OUT) || op_is(source, VLIW_CUBE))
        return;
    if (scale != SCALE_NONE && (!op_is_unmodified(source) || source->word_count == 3))
        return;
    Operation fused = *source;
    fused.words = arena_copy(graph->arena, source->words,
                             sizeof(Word) * (size_t)max_int(source->word_count, 3));
    fused.results[0] = op->results[0];
    fused.clamp |= op->clamp;
    if (scale != SCALE_NONE)
        fused.scale = scale;
    *op = fused;
}

void improve_fuse(OpGraph *graph) {
    int *depth = ARENA_ARRAY(graph->arena, int, graph->values.count);
    for (int b = 0; b < graph->blocks.count; b++) {
        const OperationList *ops = &graph->blocks.items[b].ops;
        for (int i = 0; i < ops->count; i++) {
            Operation *op = ops->items[i];
            fuse_multiply_add(graph, op, depth);
            for (int n = 0; n < op->word_count && op->results[0]; n++)
                depth[op->results[0]] =
                    max_int(depth[op->results[0]], depth[word_reads(op->words[n])] + 1);
        }
    }
    graph_remove_dead(graph);
    for (int b = 0; b < graph->blocks.count; b++)
        for (int i = 0; i < graph->blocks.items[b].ops.count; i++)
            fuse_output_modifier(graph, graph->blocks.items[b].ops.items[i]);
    graph_remove_dead(graph);
}
