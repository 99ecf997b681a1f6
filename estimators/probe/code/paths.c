#include "estimators/probe/code/paths.h"

#include "frontend/ir.h"

enum { UNDECIDED = -1 };

LLVMValueRef phi_source(LLVMValueRef phi, LLVMBasicBlockRef block) {
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
        if (LLVMGetIncomingBlock(phi, i) == block)
            return LLVMGetIncomingValue(phi, i);
    return NULL;
}

LLVMValueRef condition_of(const Code *code, int block) {
    LLVMValueRef end = LLVMGetBasicBlockTerminator(code->blocks[block].ir);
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
static int truth_on_path(const Code *code, const Path *path, int length, LLVMValueRef value) {
    if (LLVMIsAConstantInt(value))
        return LLVMConstIntGetZExtValue(value) != 0;
    if (value == path->condition)
        return path->holds;
    if (value == negated_operand(path->condition))
        return !path->holds;
    if (negated_operand(value)) {
        int truth = truth_on_path(code, path, length, negated_operand(value));
        return truth == UNDECIDED ? UNDECIDED : !truth;
    }
    for (int i = length - 1; i > 0 && LLVMIsAPHINode(value); i--)
        if (code->blocks[path->blocks[i]].ir == LLVMGetInstructionParent(value))
            return truth_on_path(code, path, i,
                                 phi_source(value, code->blocks[path->blocks[i - 1]].ir));
    return UNDECIDED;
}

Path follow_side(const Code *code, int block, int side) {
    Path path = {{block}, 1, condition_of(code, block), side == 0};
    while (side != UNDECIDED && path.length < LONGEST_PATH) {
        int from = block;
        block = code->graph.nodes[from].successors.items[side];
        path.blocks[path.length++] = block;
        if (graph_is_header(&code->graph, block) || !code->graph.nodes[block].successors.count)
            break;
        LLVMValueRef condition = condition_of(code, block);
        int truth = condition ? truth_on_path(code, &path, path.length, condition) : 1;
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
