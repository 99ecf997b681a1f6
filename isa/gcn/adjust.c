// Changes to plain IR, so that LLVM generates what AMD's drivers would and doesn't crash.
#include "isa/gcn/build.h"
#include "support/text.h"

static bool is_hardware_function(const char *name) {
    static const char *const names[] = {"llvm.sin.", "llvm.cos.", "llvm.exp2.", "llvm.log2.",
                                        "llvm.sqrt."};
    for (int i = 0; name && i < COUNT_OF(names); i++)
        if (starts_with(name, names[i]))
            return ends_with(name, "f32");
    return false;
}

void gcn_adjust_instructions(Lowering *lowering) {
    FOR_EACH_BLOCK (block, lowering->entry) {
        FOR_EACH_INSTRUCTION (instruction, block) {
            if (is_hardware_function(ir_callee_name(instruction)))
                LLVMSetFastMathFlags(instruction,
                                     LLVMGetFastMathFlags(instruction) | LLVMFastMathApproxFunc);
            else if (is_atomic_update(instruction))
                bridge_limit_to_device(instruction);
        }
    }
}

static bool is_compared(LLVMValueRef value) {
    if (!LLVMIsAInstruction(value) && !LLVMIsAArgument(value))
        return false;
    if (LLVMIsAUnaryOperator(value) && is_compared(LLVMGetOperand(value, 0)))
        return true;
    FOR_EACH_USE (use, value) {
        if (LLVMIsAFCmpInst(LLVMGetUser(use)))
            return true;
    }
    return false;
}

// Before GCN 3, LLVM 19 makes v_min_legacy_f32 of `a < b ? a : b`, and crashes or hangs on trying
// to merge two of those. A freeze after each costs no instruction and stops the merging.
void gcn_guard_select_chains(Lowering *lowering) {
    if (target_since(lowering->target, GENERATION_GCN3))
        return;
    FOR_EACH_BLOCK (block, lowering->entry) {
        FOR_EACH_INSTRUCTION (select, block) {
            if (!LLVMIsASelectInst(select) ||
                !(is_compared(LLVMGetOperand(select, 1)) || is_compared(LLVMGetOperand(select, 2))))
                continue;
            build_before(lowering, LLVMGetNextInstruction(select));
            LLVMValueRef frozen = LLVMBuildFreeze(lowering->builder, select, "");
            LLVMReplaceAllUsesWith(select, frozen);
            LLVMSetOperand(frozen, 0, select);
        }
    }
}
