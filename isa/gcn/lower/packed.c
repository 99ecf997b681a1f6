// Pairs a shader's 16-bit operations into packed ones, as graphics drivers do from GCN 5 on. The
// front end has split each vector operation into neighbouring scalar ones with one location.
#include "isa/gcn/lower/build.h"

enum { MAX_DISTANCE = 8, MAX_OPERANDS = 3 };

static bool can_be_packed(LLVMValueRef instruction) {
    static const char *const intrinsics[] = {"llvm.fmuladd.f16", "llvm.fma.f16",  "llvm.minnum.f16",
                                             "llvm.maxnum.f16",  "llvm.smin.i16", "llvm.smax.i16",
                                             "llvm.umin.i16",    "llvm.umax.i16"};
    LLVMTypeRef type = LLVMTypeOf(instruction);
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMFAdd:
    case LLVMFSub:
    case LLVMFMul:
        return LLVMGetTypeKind(type) == LLVMHalfTypeKind;
    case LLVMAdd:
    case LLVMSub:
    case LLVMMul:
    case LLVMShl:
    case LLVMLShr:
    case LLVMAShr:
        return type == LLVMInt16TypeInContext(LLVMGetTypeContext(type));
    default:
        for (int i = 0; ir_callee_name(instruction) && i < COUNT_OF(intrinsics); i++)
            if (strcmp(ir_callee_name(instruction), intrinsics[i]) == 0)
                return true;
        return false;
    }
}

static int operand_count(LLVMValueRef operation) {
    return LLVMIsACallInst(operation) ? (int)LLVMGetNumArgOperands(operation) : 2;
}

// A packed instruction takes either half of one register for each of its own. Joining two values
// costs an instruction, which pays only where a chain of arithmetic starts.
static bool joins_cheaply(LLVMValueRef a, LLVMValueRef b) {
    if (a == b)
        return true;
    if (LLVMIsAExtractElementInst(a) && LLVMIsAExtractElementInst(b))
        return LLVMGetOperand(a, 0) == LLVMGetOperand(b, 0);
    return !(LLVMIsAInstruction(a) && can_be_packed(a)) &&
           !(LLVMIsAInstruction(b) && can_be_packed(b));
}

static bool are_partners(LLVMValueRef a, LLVMValueRef b) {
    if (LLVMGetInstructionOpcode(a) != LLVMGetInstructionOpcode(b) ||
        LLVMTypeOf(a) != LLVMTypeOf(b) || ir_callee_name(a) != ir_callee_name(b) ||
        LLVMInstructionGetDebugLoc(a) != LLVMInstructionGetDebugLoc(b))
        return false;
    for (int i = 0; i < operand_count(a); i++)
        if (!joins_cheaply(LLVMGetOperand(a, i), LLVMGetOperand(b, i)))
            return false;
    return true;
}

// A later operation that `first` can be put off until, or NULL.
static LLVMValueRef find_partner(LLVMValueRef first) {
    LLVMValueRef next = LLVMGetNextInstruction(first);
    for (int i = 0; next && i < MAX_DISTANCE; i++, next = LLVMGetNextInstruction(next)) {
        for (int k = 0; k < LLVMGetNumOperands(next); k++)
            if (LLVMGetOperand(next, k) == first)
                return NULL;
        if (are_partners(first, next))
            return next;
    }
    return NULL;
}

static void pack(const Lowering *lowering, LLVMValueRef low, LLVMValueRef high) {
    LLVMBuilderRef builder = lowering->builder;
    LLVMTypeRef pair = LLVMVectorType(LLVMTypeOf(low), 2);
    LLVMValueRef operands[MAX_OPERANDS] = {0};
    build_before(lowering, high);
    for (int i = 0; i < operand_count(low); i++) {
        operands[i] = LLVMGetPoison(pair);
        for (int half = 0; half < 2; half++)
            operands[i] =
                LLVMBuildInsertElement(builder, operands[i], LLVMGetOperand(half ? high : low, i),
                                       int32(lowering, half), "");
    }
    LLVMValueRef packed =
        LLVMIsACallInst(low)
            ? bridge_call_intrinsic(builder, ir_callee_name(low), pair, operands,
                                    operand_count(low))
            : LLVMBuildBinOp(builder, LLVMGetInstructionOpcode(low), operands[0], operands[1], "");
    if (LLVMIsAInstruction(packed) && LLVMCanValueUseFastMathFlags(packed))
        LLVMSetFastMathFlags(packed, LLVMGetFastMathFlags(low) & LLVMGetFastMathFlags(high));
    LLVMReplaceAllUsesWith(low, component(lowering, packed, 0));
    LLVMReplaceAllUsesWith(high, component(lowering, packed, 1));
}

// The scalar operations are left unused, for the optimiser to remove.
void gcn_pack_halves(Lowering *lowering) {
    FOR_EACH_BLOCK (block, lowering->entry) {
        FOR_EACH_INSTRUCTION (low, block) {
            LLVMValueRef high =
                LLVMGetFirstUse(low) && can_be_packed(low) ? find_partner(low) : NULL;
            if (high && LLVMGetFirstUse(high))
                pack(lowering, low, high);
        }
    }
}

bool gcn_has_packable_arithmetic(const Lowering *lowering) {
    Generation generation = lowering->target->generation;
    if (generation == GENERATION_CDNA2 || generation == GENERATION_CDNA3) // they pack floats too
        return true;
    FOR_EACH_BLOCK (block, lowering->entry) {
        FOR_EACH_INSTRUCTION (instruction, block) {
            if (generation >= GENERATION_GCN5 && can_be_packed(instruction))
                return true;
        }
    }
    return false;
}
