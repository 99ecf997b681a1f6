// The slice's operations for addresses, and for the loads whose result it can know: a shader's
// uniforms, and the program's own constant tables.
#include "isa/slice/decode/builder.h"

#include "frontend/ir.h"
#include "isa/slice/decode/offsets.h"

enum { LONGEST_TABLE = 4096 };

int build_address(SlotBuilder *builder) {
    LLVMValueRef gep = builder->value;
    LLVMTypeRef type = LLVMGetGEPSourceElementType(gep);
    int address = build_operand(builder, 0), bits = builder->bits;
    for (int i = 1; i < LLVMGetNumOperands(gep); i++) {
        bool is_field;
        int64_t bytes = ir_index_bytes(builder->decoder->layout, gep, i, &type, &is_field);
        if (LLVMIsAConstantInt(LLVMGetOperand(gep, i)))
            continue;
        int index = build_operand(builder, i);
        int index_bits = scalar_bits(builder->decoder, LLVMTypeOf(LLVMGetOperand(gep, i)));
        if (index_bits && index_bits < bits)
            index = build_unary(builder, SLICE_SIGN_EXTEND, bits, index_bits, index);
        if (bytes != 1)
            index =
                build_binary(builder, SLICE_MULTIPLY, bits, index, build_constant(builder, bytes));
        address = build_binary(builder, SLICE_ADD, bits, address, index);
    }
    bool all = true;
    uint64_t offset = constant_offset(builder->decoder, gep, &all);
    return offset ? build_binary(builder, SLICE_ADD, bits, address, build_constant(builder, offset))
                  : address;
}

static int uniform_slot(SliceDecoder *decoder, const Argument *buffer, uint64_t offset) {
    for (int i = 0; i < buffer->uniforms.count; i++) {
        const Uniform *uniform = &buffer->uniforms.items[i];
        uint64_t within = offset - (uint64_t)uniform->offset_bytes;
        Scalar scalar = uniform->type.scalar;
        if (within / 4 < (uint64_t)uniform->type.components && within % 4 == 0 &&
            (scalar == SCALAR_I32 || scalar == SCALAR_U32 || scalar == SCALAR_F32))
            return input_slot(decoder, uniform->name, uniform->type, (int)(within / 4));
    }
    return NO_SLOT;
}

// NO_SLOT unless the load is of a shader's uniforms, at a fixed place.
static int build_uniform(SlotBuilder *builder) {
    uint64_t offset;
    LLVMValueRef base = constant_base(builder->decoder, LLVMGetOperand(builder->value, 0), &offset);
    const Argument *buffer = argument_of(builder->decoder, base);
    int whole = NO_SLOT;
    offset += builder->component * builder->bits / 8;
    for (int bit = 0; buffer && builder->bits % 32 == 0 && bit < builder->bits; bit += 32) {
        int part = uniform_slot(builder->decoder, buffer, offset + bit / 8);
        if (part == NO_SLOT)
            return NO_SLOT;
        whole = build_join(builder, whole, part, bit);
    }
    return whole;
}

static bool flatten(const SliceDecoder *decoder, LLVMValueRef constant, uint64_t *items,
                    ConstantTable *table) {
    LLVMTypeRef type = LLVMTypeOf(constant);
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    if (kind != LLVMArrayTypeKind && kind != LLVMVectorTypeKind)
        return scalar_bits(decoder, type) == table->item_bytes * 8 &&
               read_constant(decoder, constant, &items[table->count++]);
    LLVMValueRef element;
    for (unsigned i = 0; (element = LLVMGetAggregateElement(constant, i)); i++)
        if (!flatten(decoder, element, items, table))
            return false;
    return true;
}

// The numbers of a short constant array of the program's own, or NULL.
static const ConstantTable *read_table(SliceDecoder *decoder, LLVMValueRef global, int item_bytes) {
    if (!global || !LLVMIsAGlobalVariable(global) || !LLVMIsGlobalConstant(global) ||
        !LLVMGetInitializer(global) || !item_bytes)
        return NULL;
    uint64_t count =
        LLVMABISizeOfType(decoder->layout, LLVMGlobalGetValueType(global)) / item_bytes;
    if (count > LONGEST_TABLE)
        return NULL;
    uint64_t key = pointer_key(global) * 16 + (uint64_t)item_bytes;
    int index = map_get(&decoder->table_index, key);
    if (index == MAP_ABSENT) {
        uint64_t *items = ARENA_ARRAY(decoder->arena, uint64_t, count + 1);
        ConstantTable *table = ARENA_NEW(decoder->arena, ConstantTable);
        *table = (ConstantTable){items, 0, item_bytes};
        bool whole = flatten(decoder, LLVMGetInitializer(global), items, table) &&
                     (uint64_t)table->count == count;
        index = decoder->tables.count;
        map_put(&decoder->table_index, key, index);
        ARRAY_PUSH(decoder->scratch, &decoder->tables, whole && count ? table : NULL);
    }
    return decoder->tables.items[index];
}

int build_load(SlotBuilder *builder) {
    int uniform = build_uniform(builder);
    if (uniform != NO_SLOT)
        return uniform;
    LLVMValueRef pointer = LLVMGetOperand(builder->value, 0);
    SliceOp op = {SLICE_UNKNOWN, .operands = {build_operand(builder, 0), NO_SLOT, NO_SLOT},
                  builder->bits};
    const ConstantTable *table =
        read_table(builder->decoder, pointer_root(pointer), builder->bits / 8);
    if (table) {
        int offset = build_constant(builder, (uint64_t)builder->component * table->item_bytes);
        op.operands[0] = build_binary(builder, SLICE_ADD, 32, op.operands[0], offset);
        op.kind = SLICE_TABLE;
        op.table = table;
    } else {
        op.varies = ir_address_space(pointer) == ADDRESS_PRIVATE;
    }
    return build_op(builder, op);
}
