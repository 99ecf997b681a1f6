// Merges a loop's variables that always hold the same value, as graphics drivers do. Adding a
// scalar to a vector in each trip leaves four such, which LLVM's value numbering can't match.
#include "isa/gcn/lower/build.h"
#include "support/text.h"

enum { MAX_DEPTH = 6 };

typedef struct {
    LLVMValueRef first, second; // phis that are taken to be equal
} PhiPair;

static bool is_arithmetic(LLVMValueRef value) {
    static const char *const intrinsics[] = {"llvm.fmuladd.", "llvm.fma.", "llvm.minnum.",
                                             "llvm.maxnum."};
    for (int i = 0; ir_callee_name(value) && i < COUNT_OF(intrinsics); i++)
        if (starts_with(ir_callee_name(value), intrinsics[i]))
            return true;
    return LLVMIsABinaryOperator(value) || LLVMIsACastInst(value) || LLVMIsASelectInst(value);
}

static bool are_equal(PhiPair pair, LLVMValueRef a, LLVMValueRef b, int depth) {
    if (a == b || (a == pair.first && b == pair.second))
        return true;
    if (depth == MAX_DEPTH || !is_arithmetic(a) || !is_arithmetic(b) ||
        LLVMTypeOf(a) != LLVMTypeOf(b) ||
        LLVMGetInstructionOpcode(a) != LLVMGetInstructionOpcode(b) ||
        LLVMGetNumOperands(a) != LLVMGetNumOperands(b))
        return false;
    bool is_same = true;
    for (int i = 0; is_same && i < LLVMGetNumOperands(a); i++)
        is_same = are_equal(pair, LLVMGetOperand(a, i), LLVMGetOperand(b, i), depth + 1);
    LLVMOpcode opcode = LLVMGetInstructionOpcode(a);
    bool commutes =
        opcode == LLVMFAdd || opcode == LLVMFMul || opcode == LLVMAdd || opcode == LLVMMul;
    return is_same ||
           (commutes && are_equal(pair, LLVMGetOperand(a, 0), LLVMGetOperand(b, 1), depth + 1) &&
            are_equal(pair, LLVMGetOperand(a, 1), LLVMGetOperand(b, 0), depth + 1));
}

// By induction: they start equal, and stay so in each trip.
static bool are_congruent(PhiPair pair) {
    bool is_same = LLVMTypeOf(pair.first) == LLVMTypeOf(pair.second);
    for (unsigned i = 0; is_same && i < LLVMCountIncoming(pair.first); i++)
        is_same = LLVMGetIncomingBlock(pair.first, i) == LLVMGetIncomingBlock(pair.second, i) &&
                  are_equal(pair, LLVMGetIncomingValue(pair.first, i),
                            LLVMGetIncomingValue(pair.second, i), 0);
    return is_same;
}

void gcn_merge_phis(Lowering *lowering) {
    FOR_EACH_BLOCK (block, lowering->entry) {
        FOR_EACH_INSTRUCTION (second, block) {
            if (!LLVMIsAPHINode(second))
                break;
            LLVMValueRef first = LLVMGetFirstInstruction(block);
            while (first != second && !are_congruent((PhiPair){first, second}))
                first = LLVMGetNextInstruction(first);
            if (first != second)
                replace_instruction(second, first);
        }
    }
}
