// The probe's operations for addresses, and for the loads whose result it can know: a shader's
// uniforms, and the program's own constant tables.
#include "estimators/probe/code/builder.h"

#include "estimators/probe/code/offsets.h"
#include "frontend/ir.h"

enum { LONGEST_TABLE = 4096 };

int build_address(Builder *builder) {
    LLVMValueRef gep = builder->value;
    LLVMTypeRef type = LLVMGetGEPSourceElementType(gep);
    int address = build_operand(builder, 0), bits = builder->bits;
    for (int i = 1; i < LLVMGetNumOperands(gep); i++) {
        bool is_field;
        int64_t bytes = ir_index_bytes(builder->code->layout, gep, i, &type, &is_field);
        if (LLVMIsAConstantInt(LLVMGetOperand(gep, i)))
            continue;
        int index = build_operand(builder, i);
        int index_bits = scalar_bits(builder->code, LLVMTypeOf(LLVMGetOperand(gep, i)));
        if (index_bits && index_bits < bits)
            index = build_unary(builder, OP_SIGN_EXTEND, bits, index_bits, index);
        if (bytes != 1)
            index = build_binary(builder, OP_MULTIPLY, bits, index, build_constant(builder, bytes));
        address = build_binary(builder, OP_ADD, bits, address, index);
    }
    bool all = true;
    uint64_t offset = constant_offset(builder->code, gep, &all);
    return offset ? build_binary(builder, OP_ADD, bits, address, build_constant(builder, offset))
                  : address;
}

static int uniform_slot(Code *code, const Argument *buffer, uint64_t offset) {
    for (int i = 0; i < buffer->uniforms.count; i++) {
        const Uniform *uniform = &buffer->uniforms.items[i];
        uint64_t within = offset - (uint64_t)uniform->offset_bytes;
        Scalar scalar = uniform->type.scalar;
        if (within / 4 < (uint64_t)uniform->type.components && within % 4 == 0 &&
            (scalar == SCALAR_I32 || scalar == SCALAR_U32 || scalar == SCALAR_F32))
            return input_slot(code, uniform->name, uniform->type, (int)(within / 4));
    }
    return NO_SLOT;
}

// NO_SLOT unless the load is of a shader's uniforms, at a fixed place.
static int build_uniform(Builder *builder) {
    uint64_t offset;
    LLVMValueRef base = constant_base(builder->code, LLVMGetOperand(builder->value, 0), &offset);
    const Argument *buffer = argument_of(builder->code, base);
    int whole = NO_SLOT;
    offset += builder->component * builder->bits / 8;
    for (int bit = 0; buffer && builder->bits % 32 == 0 && bit < builder->bits; bit += 32) {
        int part = uniform_slot(builder->code, buffer, offset + bit / 8);
        if (part == NO_SLOT)
            return NO_SLOT;
        whole = build_join(builder, whole, part, bit);
    }
    return whole;
}

static bool flatten(const Code *code, LLVMValueRef constant, uint64_t *items, Table *table) {
    LLVMTypeRef type = LLVMTypeOf(constant);
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    if (kind != LLVMArrayTypeKind && kind != LLVMVectorTypeKind)
        return scalar_bits(code, type) == table->item_bytes * 8 &&
               read_constant(code, constant, &items[table->count++]);
    LLVMValueRef element;
    for (unsigned i = 0; (element = LLVMGetAggregateElement(constant, i)); i++)
        if (!flatten(code, element, items, table))
            return false;
    return true;
}

// The numbers of a short constant array of the program's own, or NULL.
static const Table *read_table(Code *code, LLVMValueRef global, int item_bytes) {
    if (!global || !LLVMIsAGlobalVariable(global) || !LLVMIsGlobalConstant(global) ||
        !LLVMGetInitializer(global) || !item_bytes)
        return NULL;
    uint64_t count = LLVMABISizeOfType(code->layout, LLVMGlobalGetValueType(global)) / item_bytes;
    if (count > LONGEST_TABLE)
        return NULL;
    uint64_t key = pointer_key(global) * 16 + (uint64_t)item_bytes;
    int index = map_get(&code->table_index, key);
    if (index == MAP_ABSENT) {
        uint64_t *items = ARENA_ARRAY(code->arena, uint64_t, count + 1);
        Table *table = ARENA_NEW(code->arena, Table);
        *table = (Table){items, 0, item_bytes};
        bool whole = flatten(code, LLVMGetInitializer(global), items, table) &&
                     (uint64_t)table->count == count;
        index = code->tables.count;
        map_put(&code->table_index, key, index);
        ARRAY_PUSH(code->arena, &code->tables, whole && count ? table : NULL);
    }
    return code->tables.items[index];
}

int build_load(Builder *builder) {
    int uniform = build_uniform(builder);
    if (uniform != NO_SLOT)
        return uniform;
    LLVMValueRef pointer = LLVMGetOperand(builder->value, 0);
    Op op = {OP_UNKNOWN, .operands = {build_operand(builder, 0), NO_SLOT, NO_SLOT}, builder->bits};
    const Table *table = read_table(builder->code, pointer_root(pointer), builder->bits / 8);
    if (table) {
        int offset = build_constant(builder, (uint64_t)builder->component * table->item_bytes);
        op.operands[0] = build_binary(builder, OP_ADD, 32, op.operands[0], offset);
        op.kind = OP_TABLE;
        op.table = table;
    } else {
        op.varies = ir_address_space(pointer) == ADDRESS_PRIVATE;
    }
    return build_op(builder, op);
}
