#include "isa/slice/decode/slots.h"

#include "frontend/ir.h"
#include "isa/slice/decode/offsets.h"

bool is_float_type(LLVMTypeRef type) {
    LLVMTypeKind kind = LLVMGetTypeKind(ir_scalar_type(type));
    return kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind;
}

int scalar_bits(const SliceDecoder *decoder, LLVMTypeRef type) {
    type = ir_scalar_type(type);
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    if (kind != LLVMIntegerTypeKind && kind != LLVMPointerTypeKind && !is_float_type(type))
        return 0;
    int bits = (int)LLVMSizeOfTypeInBits(decoder->layout, type);
    return bits <= 64 ? bits : 0;
}

int add_slot(SliceDecoder *decoder, SliceSlot slot) {
    ARRAY_PUSH(decoder->arena, &decoder->slice->slots, slot);
    ARRAY_PUSH(decoder->scratch, &decoder->sources, (SlotSource){0});
    return decoder->slice->slots.count - 1;
}

bool read_constant(const SliceDecoder *decoder, LLVMValueRef value, uint64_t *bits) {
    LLVMBool loses_info;
    int width = scalar_bits(decoder, LLVMTypeOf(value));
    *bits = 0;
    if (!width)
        return false;
    if (LLVMIsAConstantInt(value)) {
        *bits = LLVMConstIntGetZExtValue(value);
    } else if (LLVMIsAConstantFP(value)) {
        double number = LLVMConstRealGetDouble(value, &loses_info);
        *bits = width == 32 ? float_bits((float)number) : double_bits(number);
    } else if (!LLVMIsUndef(value) && !LLVMIsNull(value)) {
        // Every object starts at one address. Their regions tell them apart.
        if (!LLVMIsAGlobalVariable(constant_base(decoder, value, bits)) && !pointer_root(value))
            return false;
        *bits = (*bits + BUFFER_BASE) & width_mask(width);
    }
    return true;
}

// Follows a component back through the instructions that only move it about.
static LLVMValueRef trace_component(LLVMValueRef value, int *component) {
    for (;;) {
        if (LLVMIsAExtractElementInst(value) && LLVMIsAConstantInt(LLVMGetOperand(value, 1))) {
            *component = ir_constant_operand(value, 1);
            value = LLVMGetOperand(value, 0);
        } else if (LLVMIsAInsertElementInst(value) &&
                   LLVMIsAConstantInt(LLVMGetOperand(value, 2))) {
            bool inserted = ir_constant_operand(value, 2) == *component;
            value = LLVMGetOperand(value, inserted);
            *component = inserted ? 0 : *component;
        } else if (LLVMIsAShuffleVectorInst(value)) {
            int count = (int)LLVMGetVectorSize(LLVMTypeOf(LLVMGetOperand(value, 0)));
            int from = max_int(LLVMGetMaskValue(value, *component), 0);
            value = LLVMGetOperand(value, from >= count);
            *component = from >= count ? from - count : from;
        } else if (LLVMIsAFreezeInst(value)) {
            value = LLVMGetOperand(value, 0);
        } else {
            return value;
        }
    }
}

int input_slot(SliceDecoder *decoder, const char *name, ValueType type, int component) {
    for (int i = 0; i < decoder->slice->inputs.count; i++)
        if (decoder->slice->inputs.items[i].name == name &&
            decoder->slice->inputs.items[i].component == component)
            return decoder->slice->inputs.items[i].slot;
    int slot = add_slot(decoder, (SliceSlot){.block = NO_NODE});
    ARRAY_PUSH(decoder->arena, &decoder->slice->inputs, (SliceInput){name, type, component, slot});
    return slot;
}

const Argument *argument_of(const SliceDecoder *decoder, LLVMValueRef value) {
    const Kernel *kernel = decoder->kernel;
    int index = parameter_index(value);
    return index >= 0 && index < kernel->arguments.count ? &kernel->arguments.items[index] : NULL;
}

static int create_slot(SliceDecoder *decoder, LLVMValueRef value, int component) {
    if (LLVMIsAInstruction(value) && !LLVMIsAAllocaInst(value)) {
        int block = decoder_block(decoder, LLVMGetInstructionParent(value));
        int slot = add_slot(decoder, (SliceSlot){.block = block});
        decoder->sources.items[slot] = (SlotSource){value, component};
        return slot;
    }
    const Argument *argument = argument_of(decoder, value);
    if (argument && LLVMGetTypeKind(LLVMTypeOf(value)) != LLVMPointerTypeKind)
        return input_slot(decoder, argument->name, argument->type, component);
    if (LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMVectorTypeKind)
        value = LLVMIsAConstant(value) ? LLVMGetAggregateElement(value, component) : NULL;
    SliceSlot slot = {.block = NO_NODE};
    slot.is_known = value && read_constant(decoder, value, &slot.constant);
    return add_slot(decoder, slot);
}

int slot_of(SliceDecoder *decoder, LLVMValueRef value, int component, int reading_block) {
    value = trace_component(value, &component);
    if (LLVMGetTypeKind(LLVMTypeOf(value)) != LLVMVectorTypeKind)
        component = 0;
    uint64_t key = pointer_key(value) << 12 ^ (uint64_t)component;
    int index = map_get(&decoder->slot_index, key);
    if (index == MAP_ABSENT) {
        index = create_slot(decoder, value, component);
        map_put(&decoder->slot_index, key, index);
    }
    SliceSlot *slot = &decoder->slice->slots.items[index];
    int loop = slot->block == NO_NODE ? NO_LOOP : decoder->slice->graph.nodes[slot->block].loop;
    slot->escapes |=
        loop != NO_LOOP && !flow_graph_loop_holds(&decoder->slice->graph, loop, reading_block);
    return index;
}
