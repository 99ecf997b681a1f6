// Keeps a shader's small variables in registers although they are indexed at run time, as graphics
// drivers do. LLVM gives up on one of over 16 words, or whose index has a constant added.
#include "isa/gcn/lower/build.h"

enum { WORD_BYTES = 4, MAX_WORDS = 32 }; // the widest tuple of registers that can be indexed

typedef ARRAY(LLVMValueRef) AccessList;

// False unless the pointer serves only to load and store single words.
static bool find_accesses(const Lowering *lowering, LLVMValueRef pointer, AccessList *accesses) {
    FOR_EACH_USE (use, pointer) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAGetElementPtrInst(user) && find_accesses(lowering, user, accesses))
            continue;
        if (!LLVMIsALoadInst(user) && !LLVMIsAStoreInst(user))
            return false;
        LLVMTypeRef type = LLVMTypeOf(LLVMIsALoadInst(user) ? user : LLVMGetOperand(user, 0));
        if ((type != lowering->i32 && type != lowering->f32) || LLVMGetAlignment(user) < WORD_BYTES)
            return false;
        ARRAY_PUSH(lowering->scratch, accesses, user);
    }
    return true;
}

static void access_vector(const Lowering *lowering, LLVMValueRef access, LLVMValueRef variable) {
    LLVMBuilderRef builder = lowering->builder;
    bool loads = LLVMIsALoadInst(access);
    build_before(lowering, access);
    LLVMValueRef bytes = gcn_offset_bytes(lowering, LLVMGetOperand(access, loads ? 0 : 1));
    LLVMValueRef index = LLVMBuildExactUDiv(builder, bytes, int32(lowering, WORD_BYTES), "");
    LLVMValueRef words = LLVMBuildLoad2(builder, LLVMGetAllocatedType(variable), variable, "");
    LLVMValueRef value = NULL;
    if (loads)
        value = LLVMBuildBitCast(builder, LLVMBuildExtractElement(builder, words, index, ""),
                                 LLVMTypeOf(access), "");
    else
        LLVMBuildStore(builder,
                       LLVMBuildInsertElement(
                           builder, words, as_int(lowering, LLVMGetOperand(access, 0)), index, ""),
                       variable);
    replace_instruction(access, value);
}

bool gcn_index_registers(Lowering *lowering) {
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(lowering->ir);
    int spare_words = 2 * MAX_WORDS; // beyond that, occupancy would suffer
    FOR_EACH_INSTRUCTION (variable, LLVMGetEntryBasicBlock(lowering->entry)) {
        if (!LLVMIsAAllocaInst(variable))
            continue;
        uint64_t words = LLVMABISizeOfType(layout, LLVMGetAllocatedType(variable)) / WORD_BYTES;
        AccessList accesses = {0};
        if (!words || words > MAX_WORDS || (int)words > spare_words ||
            !find_accesses(lowering, variable, &accesses))
            continue;
        spare_words -= (int)words;
        build_before(lowering, variable);
        LLVMValueRef vector =
            LLVMBuildAlloca(lowering->builder, LLVMVectorType(lowering->i32, words), "");
        for (int i = 0; i < accesses.count; i++)
            access_vector(lowering, accesses.items[i], vector);
    }
    return spare_words < 2 * MAX_WORDS;
}
