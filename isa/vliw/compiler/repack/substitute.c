#include "isa/vliw/compiler/repack/substitute.h"

#include "isa/vliw/compiler/arithmetic/arithmetic.h"

bool substitute_exists(VliwOpcode opcode) {
    return opcode == VLIW_RCP_UINT || opcode == VLIW_MUL_INT24 || opcode == VLIW_MULHI_INT24 ||
           opcode == VLIW_MULADD_INT24;
}

// 2^32 / a is (2^32 - a) / a + 1.
static Word reciprocal(OpBuilder *builder, Word a) {
    Number negated = number_of(alu2(builder, VLIW_SUB_INT, word_int(0), a));
    Word quotient = integer_divide(builder, false, false, 32, negated, number_of(a)).low;
    return alu_choose(builder, alu_with(builder, VLIW_LSHR, a, 1),
                      alu_with(builder, VLIW_ADD_INT, quotient, 1), word_int(UINT32_MAX));
}

static Word substitute(OpBuilder *builder, const Operation *op) {
    if (op->opcode == VLIW_RCP_UINT)
        return reciprocal(builder, op->words[0]);
    Word a = alu3(builder, VLIW_BFE_INT, op->words[0], word_int(0), word_int(24));
    Word b = alu3(builder, VLIW_BFE_INT, op->words[1], word_int(0), word_int(24));
    Word product =
        alu2(builder, op->opcode == VLIW_MULHI_INT24 ? VLIW_MULHI_INT : VLIW_MULLO_INT, a, b);
    return op->opcode == VLIW_MULADD_INT24 ? alu2(builder, VLIW_ADD_INT, product, op->words[2])
                                           : product;
}

void substitute_missing(OpGraph *graph) {
    OpBuilder builder = {.graph = graph, .values = {.arena = graph->arena}};
    int value_count = graph->values.count;
    Word *replacements = ARENA_ARRAY(graph->arena, Word, value_count);
    for (int b = 0; b < graph->blocks.count; b++) {
        OperationList old = graph->blocks.items[b].ops;
        graph->blocks.items[b].ops = (OperationList){0};
        for (int i = 0; i < old.count; i++) {
            Operation *op = old.items[i];
            if (op->kind != KIND_ALU || vliw_op_slots(op->opcode, graph->target) != SLOTS_ABSENT) {
                ARRAY_PUSH(graph->arena, &graph->blocks.items[b].ops, op);
                continue;
            }
            builder.block = b;
            builder.location = op->location;
            replacements[op->results[0]] = substitute(&builder, op);
        }
    }
    graph_replace_values(graph, replacements, value_count);
    graph_remove_dead(graph);
}
