#include "isa/slice/decode/builder.h"

#include <llvm-c/Core.h>

SlotBuilder builder_at(SliceDecoder *decoder, LLVMValueRef instruction) {
    return (SlotBuilder){.decoder = decoder,
                         .value = instruction,
                         .bits = scalar_bits(decoder, LLVMTypeOf(instruction)),
                         .block = decoder_block(decoder, LLVMGetInstructionParent(instruction)),
                         .sequence = map_get(&decoder->sequence_index, pointer_key(instruction))};
}

int build_constant(SlotBuilder *builder, uint64_t bits) {
    return add_slot(builder->decoder,
                    (SliceSlot){.block = NO_NODE, .is_known = true, .constant = bits});
}

int build_operand(SlotBuilder *builder, int index) {
    return slot_of(builder->decoder, LLVMGetOperand(builder->value, index), builder->component,
                   builder->block);
}

int build_op(SlotBuilder *builder, SliceOp op) {
    SliceDecoder *decoder = builder->decoder;
    op.result = add_slot(decoder, (SliceSlot){.block = builder->block});
    op.sequence = builder->sequence;
    op.serial = decoder->op_count++;
    ARRAY_PUSH(decoder->scratch, &decoder->slice->blocks[builder->block].ops, op);
    return op.result;
}

int build_unary(SlotBuilder *builder, SliceOpKind kind, int bits, int operand_bits, int a) {
    return build_op(builder,
                    (SliceOp){kind, .operands = {a, NO_SLOT, NO_SLOT}, bits, operand_bits});
}

int build_binary(SlotBuilder *builder, SliceOpKind kind, int bits, int a, int b) {
    return build_op(builder, (SliceOp){kind, .operands = {a, b, NO_SLOT}, bits, bits});
}

int build_unknown(SlotBuilder *builder) {
    return build_op(builder, (SliceOp){SLICE_UNKNOWN, .operands = {NO_SLOT, NO_SLOT, NO_SLOT},
                                       builder->bits ? builder->bits : 64,
                                       .is_float = is_float_type(LLVMTypeOf(builder->value))});
}

int build_join(SlotBuilder *builder, int whole, int part, int shift) {
    if (whole == NO_SLOT)
        return part;
    part = build_binary(builder, SLICE_SHIFT_LEFT, builder->bits, part,
                        build_constant(builder, shift));
    return build_binary(builder, SLICE_OR, builder->bits, whole, part);
}
