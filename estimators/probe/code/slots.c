#include "estimators/probe/code/slots.h"

#include "estimators/probe/code/offsets.h"
#include "frontend/ir.h"

bool is_float_type(LLVMTypeRef type) {
    LLVMTypeKind kind = LLVMGetTypeKind(ir_scalar_type(type));
    return kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind;
}

int scalar_bits(const Code *code, LLVMTypeRef type) {
    type = ir_scalar_type(type);
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    if (kind != LLVMIntegerTypeKind && kind != LLVMPointerTypeKind && !is_float_type(type))
        return 0;
    int bits = (int)LLVMSizeOfTypeInBits(code->layout, type);
    return bits <= 64 ? bits : 0;
}

int add_slot(Code *code, Slot slot) {
    ARRAY_PUSH(code->arena, &code->slots, slot);
    return code->slots.count - 1;
}

bool read_constant(const Code *code, LLVMValueRef value, uint64_t *bits) {
    LLVMBool loses_info;
    int width = scalar_bits(code, LLVMTypeOf(value));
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
        if (!LLVMIsAGlobalVariable(constant_base(code, value, bits)) && !pointer_root(value))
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

int input_slot(Code *code, const char *name, ValueType type, int component) {
    for (int i = 0; i < code->inputs.count; i++)
        if (code->inputs.items[i].name == name && code->inputs.items[i].component == component)
            return code->inputs.items[i].slot;
    int slot = add_slot(code, (Slot){.block = NO_NODE});
    ARRAY_PUSH(code->arena, &code->inputs, (Input){name, type, component, slot, false, false});
    return slot;
}

const Argument *argument_of(const Code *code, LLVMValueRef value) {
    const Kernel *kernel = code->request->program->kernel;
    int index = parameter_index(value);
    return index >= 0 && index < kernel->arguments.count ? &kernel->arguments.items[index] : NULL;
}

static int create_slot(Code *code, LLVMValueRef value, int component) {
    if (LLVMIsAInstruction(value) && !LLVMIsAAllocaInst(value))
        return add_slot(code,
                        (Slot){value, component,
                               .block = code_block_of(code, LLVMGetInstructionParent(value))});
    const Argument *argument = argument_of(code, value);
    if (argument && LLVMGetTypeKind(LLVMTypeOf(value)) != LLVMPointerTypeKind)
        return input_slot(code, argument->name, argument->type, component);
    if (LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMVectorTypeKind)
        value = LLVMIsAConstant(value) ? LLVMGetAggregateElement(value, component) : NULL;
    Slot slot = {.block = NO_NODE};
    slot.is_known = value && read_constant(code, value, &slot.constant);
    return add_slot(code, slot);
}

int code_slot(Code *code, LLVMValueRef value, int component, int reading_block) {
    value = trace_component(value, &component);
    if (LLVMGetTypeKind(LLVMTypeOf(value)) != LLVMVectorTypeKind)
        component = 0;
    uint64_t key = pointer_key(value) << 12 ^ (uint64_t)component;
    int index = map_get(&code->slot_index, key);
    if (index == MAP_ABSENT) {
        index = create_slot(code, value, component);
        map_put(&code->slot_index, key, index);
    }
    Slot *slot = &code->slots.items[index];
    int loop = slot->block == NO_NODE ? NO_LOOP : code->graph.nodes[slot->block].loop;
    slot->escapes |= loop != NO_LOOP && !graph_loop_holds(&code->graph, loop, reading_block);
    return index;
}
