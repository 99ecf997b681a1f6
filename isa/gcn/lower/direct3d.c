// Leaves to the hardware what Direct3D's drivers leave to it. A structured buffer's descriptor has
// the stride that an index is multiplied by, and a raw buffer's ignores an address's lowest two
// bits.
#include "isa/gcn/lower/build.h"
#include "support/text.h"

// The left operand of `value`, if that is the operation with this constant; else NULL.
static LLVMValueRef operand_before(LLVMValueRef value, LLVMOpcode opcode, int64_t constant) {
    return LLVMGetInstructionOpcode(value) == opcode &&
                   LLVMIsAConstantInt(LLVMGetOperand(value, 1)) &&
                   ir_constant_operand(value, 1) == constant
               ? LLVMGetOperand(value, 0)
               : NULL;
}

static LLVMValueRef index_in(LLVMValueRef bytes, int stride) {
    bool is_power_of_two = stride > 0 && !(stride & (stride - 1));
    return is_power_of_two ? operand_before(bytes, LLVMShl, __builtin_ctz(stride))
                           : operand_before(bytes, LLVMMul, stride);
}

static void use_index(Lowering *lowering, LLVMValueRef access, bool stores, LLVMValueRef index,
                      LLVMValueRef offset) {
    LLVMValueRef zero = int32(lowering, 0);
    LLVMValueRef operands[] = {
        LLVMGetOperand(access, 0), LLVMGetOperand(access, stores), index, offset, zero, zero};
    LLVMValueRef indexed = bridge_call_intrinsic(
        lowering->builder,
        stores ? "llvm.amdgcn.struct.buffer.store" : "llvm.amdgcn.struct.buffer.load",
        LLVMTypeOf(access), operands + !stores, COUNT_OF(operands) - !stores);
    if (LLVMGetMetadata(access, metadata_kind(lowering, "invariant.load")))
        mark_invariant(lowering, indexed);
    replace_instruction(access, indexed);
}

static void simplify_address(Lowering *lowering, LLVMValueRef access, bool stores) {
    int argument = gcn_slot_read_by(lowering, LLVMGetOperand(access, stores)).argument;
    LLVMValueRef bytes = LLVMGetOperand(access, stores + 1), constant = int32(lowering, 0);
    LLVMOpcode opcode = LLVMGetInstructionOpcode(bytes);
    if ((opcode == LLVMAdd || (opcode == LLVMOr && LLVMGetIsDisjoint(bytes))) &&
        LLVMIsAConstantInt(LLVMGetOperand(bytes, 1))) {
        constant = LLVMGetOperand(bytes, 1);
        bytes = LLVMGetOperand(bytes, 0);
    }
    LLVMValueRef unmasked = operand_before(bytes, LLVMAnd, -4);
    LLVMValueRef index =
        argument < 0 ? NULL
                     : index_in(bytes, lowering->kernel->arguments.items[argument].type.bytes);
    build_before(lowering, access);
    if (unmasked)
        LLVMSetOperand(access, stores + 1, LLVMBuildAdd(lowering->builder, unmasked, constant, ""));
    else if (index && lowering->kernel->arguments.items[argument].kind == ARGUMENT_BUFFER)
        use_index(lowering, access, stores, index, constant);
}

void gcn_address_as_direct3d(Lowering *lowering) {
    FOR_EACH_BLOCK (block, lowering->entry) {
        FOR_EACH_INSTRUCTION (call, block) {
            const char *name = ir_callee_name(call);
            if (name && starts_with(name, "llvm.amdgcn.raw.buffer."))
                simplify_address(lowering, call, starts_with(name, "llvm.amdgcn.raw.buffer.store"));
        }
    }
}
