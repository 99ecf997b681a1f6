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

static bool selects_by_float_order(LLVMValueRef value) {
    return LLVMIsASelectInst(value) && LLVMIsAFCmpInst(LLVMGetOperand(value, 0));
}

// Before GCN 3, LLVM 19 makes v_min_legacy_f32 of `a < b ? a : b`, and crashes on trying to merge
// two of those. A freeze between them keeps both instructions and stops the merging.
void gcn_guard_select_chains(Lowering *lowering) {
    if (target_since(lowering->target, GENERATION_GCN3))
        return;
    FOR_EACH_BLOCK (block, lowering->entry) {
        FOR_EACH_INSTRUCTION (select, block) {
            if (!selects_by_float_order(select))
                continue;
            LLVMValueRef comparison = LLVMGetOperand(select, 0);
            bool chained = false;
            for (unsigned i = 0; i < 2; i++)
                chained |= selects_by_float_order(LLVMGetOperand(comparison, i));
            if (!chained)
                continue;
            build_before(lowering, select);
            LLVMSetOperand(select, 0, LLVMBuildFreeze(lowering->builder, comparison, ""));
        }
    }
}
