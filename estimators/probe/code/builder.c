#include "estimators/probe/code/builder.h"

#include <llvm-c/Core.h>

int build_constant(Builder *builder, uint64_t bits) {
    return add_slot(builder->code, (Slot){.block = NO_NODE, .is_known = true, .constant = bits});
}

int build_operand(Builder *builder, int index) {
    return code_slot(builder->code, LLVMGetOperand(builder->value, index), builder->component,
                     builder->block);
}

int build_op(Builder *builder, Op op) {
    Code *code = builder->code;
    op.result = add_slot(code, (Slot){.block = builder->block});
    op.sequence = builder->sequence;
    op.serial = code->op_count++;
    ARRAY_PUSH(code->arena, &code->blocks[builder->block].ops, op);
    return op.result;
}

int build_unary(Builder *builder, OpKind kind, int bits, int operand_bits, int a) {
    return build_op(builder, (Op){kind, .operands = {a, NO_SLOT, NO_SLOT}, bits, operand_bits});
}

int build_binary(Builder *builder, OpKind kind, int bits, int a, int b) {
    return build_op(builder, (Op){kind, .operands = {a, b, NO_SLOT}, bits, bits});
}

int build_unknown(Builder *builder) {
    return build_op(builder,
                    (Op){OP_UNKNOWN, .operands = {NO_SLOT, NO_SLOT, NO_SLOT}, 64, .varies = true});
}

int build_join(Builder *builder, int whole, int part, int shift) {
    if (whole == NO_SLOT)
        return part;
    part =
        build_binary(builder, OP_SHIFT_LEFT, builder->bits, part, build_constant(builder, shift));
    return build_binary(builder, OP_OR, builder->bits, whole, part);
}
