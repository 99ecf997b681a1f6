#include "isa/slice/decode/paths.h"

#include "frontend/ir.h"

enum { UNDECIDED = -1 };

LLVMValueRef phi_source(LLVMValueRef phi, LLVMBasicBlockRef block) {
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
        if (LLVMGetIncomingBlock(phi, i) == block)
            return LLVMGetIncomingValue(phi, i);
    return NULL;
}

LLVMValueRef condition_of(const SliceDecoder *decoder, int block) {
    LLVMValueRef end = LLVMGetBasicBlockTerminator(decoder->ir_blocks[block]);
    bool forks = LLVMIsABranchInst(end) && LLVMIsConditional(end) &&
                 LLVMGetSuccessor(end, 0) != LLVMGetSuccessor(end, 1);
    return forks ? LLVMGetCondition(end) : NULL;
}

static LLVMValueRef negated_operand(LLVMValueRef value) {
    bool negates = LLVMIsAInstruction(value) && LLVMGetInstructionOpcode(value) == LLVMXor &&
                   LLVMIsAConstantInt(LLVMGetOperand(value, 1));
    return negates && ir_constant_operand(value, 1) ? LLVMGetOperand(value, 0) : NULL;
}

// 0, 1 or UNDECIDED, for a thread that has come along the first `length` blocks of the path.
static int truth_on_path(const SliceDecoder *decoder, const ForcedPath *path, int length,
                         LLVMValueRef value) {
    if (LLVMIsAConstantInt(value))
        return LLVMConstIntGetZExtValue(value) != 0;
    if (value == path->condition)
        return path->holds;
    if (value == negated_operand(path->condition))
        return !path->holds;
    if (negated_operand(value)) {
        int truth = truth_on_path(decoder, path, length, negated_operand(value));
        return truth == UNDECIDED ? UNDECIDED : !truth;
    }
    for (int i = length - 1; i > 0 && LLVMIsAPHINode(value); i--)
        if (decoder->ir_blocks[path->blocks[i]] == LLVMGetInstructionParent(value))
            return truth_on_path(decoder, path, i,
                                 phi_source(value, decoder->ir_blocks[path->blocks[i - 1]]));
    return UNDECIDED;
}

ForcedPath follow_side(const SliceDecoder *decoder, int block, int side) {
    ForcedPath path = {{block}, 1, condition_of(decoder, block), side == 0};
    while (side != UNDECIDED && path.length < LONGEST_PATH) {
        int from = block;
        block = decoder->slice->graph.nodes[from].successors.items[side];
        path.blocks[path.length++] = block;
        if (flow_graph_is_header(&decoder->slice->graph, block) ||
            !decoder->slice->graph.nodes[block].successors.count)
            break;
        LLVMValueRef condition = condition_of(decoder, block);
        int truth = condition ? truth_on_path(decoder, &path, path.length, condition) : 1;
        side = truth == UNDECIDED ? UNDECIDED : !truth;
    }
    return path;
}

bool only_repeats(LLVMValueRef condition) {
    if (negated_operand(condition))
        condition = negated_operand(condition);
    for (unsigned i = 0; LLVMIsAPHINode(condition) && i < LLVMCountIncoming(condition); i++)
        if (LLVMIsAConstantInt(LLVMGetIncomingValue(condition, i)))
            return true;
    return false;
}
