// Turns the IR into the probe's operations, on demand: one component of one value at a time, so
// that nothing is computed which no branch or address needs. What it doesn't know is unknown.
#include "estimators/probe/builder.h"

#include "frontend/ir.h"
#include "support/numbers.h"

#include <llvm-c/DebugInfo.h>
#include <math.h>
#include <stdlib.h>

enum { LONGEST_TABLE = 4096 };

static LLVMTypeRef scalar_type(LLVMTypeRef type) {
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetElementType(type) : type;
}

static bool is_float(LLVMTypeRef type) {
    LLVMTypeKind kind = LLVMGetTypeKind(scalar_type(type));
    return kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind;
}

int scalar_bits(const Code *code, LLVMTypeRef type) {
    type = scalar_type(type);
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    if (kind != LLVMIntegerTypeKind && kind != LLVMPointerTypeKind && !is_float(type))
        return 0;
    int bits = (int)LLVMSizeOfTypeInBits(code->layout, type);
    return bits <= 64 ? bits : 0;
}

static int add_slot(Code *code, Slot slot) {
    ARRAY_PUSH(code->arena, &code->slots, slot);
    return code->slots.count - 1;
}

// ---- Addresses.

// The bytes that one of a GEP's indices steps by, or that it adds if it picks a field. Moves `type`
// on to what it then points at.
static int64_t index_bytes(const Code *code, LLVMValueRef gep, int operand, LLVMTypeRef *type,
                           bool *is_field) {
    *is_field = operand > 1 && LLVMGetTypeKind(*type) == LLVMStructTypeKind;
    if (*is_field) {
        int field = ir_constant_operand(gep, operand);
        int64_t offset = (int64_t)LLVMOffsetOfElement(code->layout, *type, field);
        *type = LLVMStructGetTypeAtIndex(*type, field);
        return offset;
    }
    if (operand > 1)
        *type = LLVMGetElementType(*type);
    return (int64_t)LLVMABISizeOfType(code->layout, *type);
}

static bool is_gep(LLVMValueRef value) {
    return LLVMIsAGetElementPtrInst(value) ||
           (LLVMIsAConstantExpr(value) && LLVMGetConstOpcode(value) == LLVMGetElementPtr);
}

// What the constant indices add. `all` says whether there are no others.
static uint64_t constant_offset(const Code *code, LLVMValueRef gep, bool *all) {
    LLVMTypeRef type = LLVMGetGEPSourceElementType(gep);
    uint64_t offset = 0;
    for (int i = 1; i < LLVMGetNumOperands(gep); i++) {
        bool is_field;
        uint64_t bytes = (uint64_t)index_bytes(code, gep, i, &type, &is_field);
        if (LLVMIsAConstantInt(LLVMGetOperand(gep, i)))
            offset += is_field ? bytes : bytes * LLVMConstIntGetSExtValue(LLVMGetOperand(gep, i));
        else
            *all = false;
    }
    return offset;
}

// Strips the constant offsets off a pointer.
static LLVMValueRef constant_base(const Code *code, LLVMValueRef pointer, uint64_t *offset) {
    for (*offset = 0; is_gep(pointer); pointer = LLVMGetOperand(pointer, 0)) {
        bool all = true;
        uint64_t more = constant_offset(code, pointer, &all);
        if (!all)
            break;
        *offset += more;
    }
    return pointer;
}

static int build_address(Builder *builder) {
    LLVMValueRef gep = builder->value;
    LLVMTypeRef type = LLVMGetGEPSourceElementType(gep);
    int address = build_operand(builder, 0), bits = builder->bits;
    for (int i = 1; i < LLVMGetNumOperands(gep); i++) {
        bool is_field;
        int64_t bytes = index_bytes(builder->code, gep, i, &type, &is_field);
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

// ---- Slots.

static bool read_constant(const Code *code, LLVMValueRef value, uint64_t *bits) {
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

static int input_slot(Code *code, const char *name, ValueType type, int component) {
    for (int i = 0; i < code->inputs.count; i++)
        if (code->inputs.items[i].name == name && code->inputs.items[i].component == component)
            return code->inputs.items[i].slot;
    int slot = add_slot(code, (Slot){.block = NO_NODE});
    ARRAY_PUSH(code->arena, &code->inputs, (Input){name, type, component, slot, false, false});
    return slot;
}

static const Argument *argument_of(const Code *code, LLVMValueRef value) {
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

// ---- Operations.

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

static int operand_bits(const Builder *builder) {
    return scalar_bits(builder->code, LLVMTypeOf(LLVMGetOperand(builder->value, 0)));
}

static bool has_constant_operand(LLVMValueRef value, LLVMOpcode opcode) {
    return LLVMIsAInstruction(value) && LLVMGetInstructionOpcode(value) == opcode &&
           LLVMIsAConstantInt(LLVMGetOperand(value, 1));
}

// The number that a float is compared with, be it by way of its bits; else NAN.
static double float_threshold(LLVMValueRef left, LLVMValueRef right) {
    LLVMBool loses_info;
    if (LLVMIsAConstantFP(right))
        return LLVMConstRealGetDouble(right, &loses_info);
    if (has_constant_operand(left, LLVMAnd))
        left = LLVMGetOperand(left, 0);
    if (!LLVMIsAConstantInt(right) || !LLVMIsABitCastInst(left))
        return NAN;
    LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(LLVMGetOperand(left, 0)));
    uint64_t bits = LLVMConstIntGetZExtValue(right);
    return kind == LLVMFloatTypeKind    ? float_from_bits((uint32_t)bits)
           : kind == LLVMDoubleTypeKind ? double_from_bits(bits)
                                        : NAN;
}

// How likely a comparison of data is to hold. Data seldom equals a given number, though one bit of
// it is as likely to be set as not. And floats seldom take the slow paths of the built-ins.
static float chance_of(LLVMValueRef comparison, int outcomes) {
    const double huge = 0x1p14, tiny = 0x1p-60;
    LLVMValueRef left = LLVMGetOperand(comparison, 0), right = LLVMGetOperand(comparison, 1);
    int sides = !!(outcomes & IF_LESS) + !!(outcomes & IF_GREATER);
    double threshold = float_threshold(left, right);
    if (outcomes == IF_UNORDERED || outcomes == (IF_LESS | IF_EQUAL | IF_GREATER))
        return sides ? 1 - FREAK_CHANCE : FREAK_CHANCE;
    if (fabs(threshold) >= huge || (threshold > 0 && threshold < tiny))
        return outcomes & (threshold >= huge ? IF_LESS : IF_GREATER) ? 1 - FREAK_CHANCE
                                                                     : FREAK_CHANCE;
    bool tests_bit = has_constant_operand(left, LLVMAnd) &&
                     __builtin_popcountll(LLVMConstIntGetZExtValue(LLVMGetOperand(left, 1))) == 1;
    return tests_bit || !LLVMIsAConstant(right) ? 0.5F : (float)sides / 2;
}

static int build_comparison(Builder *builder) {
    static const int orders[] = {IF_GREATER, IF_GREATER | IF_EQUAL, IF_LESS, IF_LESS | IF_EQUAL};
    Op op = {OP_COMPARE_FLOAT,
             .operands = {build_operand(builder, 0), build_operand(builder, 1), NO_SLOT}, 1,
             operand_bits(builder)};
    if (LLVMIsAFCmpInst(builder->value)) {
        op.outcomes = (int)LLVMGetFCmpPredicate(builder->value);
    } else {
        LLVMIntPredicate predicate = LLVMGetICmpPredicate(builder->value);
        op.kind = predicate >= LLVMIntSGT ? OP_COMPARE_SIGNED : OP_COMPARE_UNSIGNED;
        op.outcomes = predicate == LLVMIntEQ   ? IF_EQUAL
                      : predicate == LLVMIntNE ? IF_LESS | IF_GREATER
                                               : orders[(predicate - LLVMIntUGT) % 4];
    }
    // Only the cases of a `switch` have no place, and some case is there to be taken.
    bool is_case = !LLVMInstructionGetDebugLoc(builder->value) && LLVMIsAICmpInst(builder->value) &&
                   LLVMGetSubprogram(builder->code->request->program->ir_function);
    op.chance = is_case ? 0.5F : chance_of(builder->value, op.outcomes);
    return build_op(builder, op);
}

static int build_select(Builder *builder) {
    int operands[3] = {build_operand(builder, 0), build_operand(builder, 1),
                       build_operand(builder, 2)};
    if (builder->bits != 1)
        return build_op(builder,
                        (Op){OP_SELECT, .operands = {operands[0], operands[1], operands[2]},
                             builder->bits, builder->bits});
    // As logic, one known side can settle it though the condition is unknown.
    const Slot *slots = builder->code->slots.items;
    if (slots[operands[2]].is_known && !slots[operands[2]].constant)
        return build_binary(builder, OP_AND, 1, operands[0], operands[1]);
    if (slots[operands[1]].is_known && slots[operands[1]].constant)
        return build_binary(builder, OP_OR, 1, operands[0], operands[2]);
    // The first term is for when both sides hold, which makes the condition no matter.
    int both = build_binary(builder, OP_AND, 1, operands[1], operands[2]);
    int first = build_binary(builder, OP_AND, 1, operands[0], operands[1]);
    int otherwise = build_binary(builder, OP_XOR, 1, operands[0], build_constant(builder, 1));
    int second = build_binary(builder, OP_AND, 1, otherwise, operands[2]);
    return build_binary(builder, OP_OR, 1, both, build_binary(builder, OP_OR, 1, first, second));
}

// Puts `part` into the bits of `whole` from `shift` on. `whole` may be NO_SLOT.
static int build_join(Builder *builder, int whole, int part, int shift) {
    if (whole == NO_SLOT)
        return part;
    part =
        build_binary(builder, OP_SHIFT_LEFT, builder->bits, part, build_constant(builder, shift));
    return build_binary(builder, OP_OR, builder->bits, whole, part);
}

static int build_bitcast(Builder *builder) {
    LLVMValueRef source = LLVMGetOperand(builder->value, 0);
    int from_bits = operand_bits(builder), first_bit = builder->component * builder->bits;
    if (from_bits == 0 || (from_bits % builder->bits && builder->bits % from_bits))
        return build_unknown(builder);
    int whole = NO_SLOT;
    for (int bit = 0; bit < builder->bits; bit += from_bits)
        whole = build_join(
            builder, whole,
            code_slot(builder->code, source, (first_bit + bit) / from_bits, builder->block), bit);
    if (from_bits <= builder->bits)
        return whole;
    return build_binary(builder, OP_SHIFT_RIGHT, builder->bits, whole,
                        build_constant(builder, first_bit % from_bits));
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

static int build_load(Builder *builder) {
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

static double negated(double value) {
    return -value;
}

static double unchanged(double value) {
    return value;
}

static int build_simple(Builder *builder, LLVMOpcode opcode) {
    static const struct {
        LLVMOpcode opcode;
        OpKind kind;
        double (*function)(double);
    } simple[] = {
        {LLVMAdd, OP_ADD, NULL},
        {LLVMSub, OP_SUBTRACT, NULL},
        {LLVMMul, OP_MULTIPLY, NULL},
        {LLVMSDiv, OP_DIVIDE_SIGNED, NULL},
        {LLVMUDiv, OP_DIVIDE_UNSIGNED, NULL},
        {LLVMSRem, OP_REMAINDER_SIGNED, NULL},
        {LLVMURem, OP_REMAINDER_UNSIGNED, NULL},
        {LLVMShl, OP_SHIFT_LEFT, NULL},
        {LLVMLShr, OP_SHIFT_RIGHT, NULL},
        {LLVMAShr, OP_SHIFT_RIGHT_SIGNED, NULL},
        {LLVMAnd, OP_AND, NULL},
        {LLVMOr, OP_OR, NULL},
        {LLVMXor, OP_XOR, NULL},
        {LLVMFAdd, OP_FLOAT_ADD, NULL},
        {LLVMFSub, OP_FLOAT_SUBTRACT, NULL},
        {LLVMFMul, OP_FLOAT_MULTIPLY, NULL},
        {LLVMFDiv, OP_FLOAT_DIVIDE, NULL},
        {LLVMFNeg, OP_FLOAT_FUNCTION, negated},
        {LLVMFPExt, OP_FLOAT_FUNCTION, unchanged},
        {LLVMFPTrunc, OP_FLOAT_FUNCTION, unchanged},
        {LLVMTrunc, OP_COPY, NULL},
        {LLVMZExt, OP_COPY, NULL},
        {LLVMPtrToInt, OP_COPY, NULL},
        {LLVMIntToPtr, OP_COPY, NULL},
        {LLVMAddrSpaceCast, OP_COPY, NULL},
        {LLVMSExt, OP_SIGN_EXTEND, NULL},
        {LLVMSIToFP, OP_FROM_SIGNED, NULL},
        {LLVMUIToFP, OP_FROM_UNSIGNED, NULL},
        {LLVMFPToSI, OP_TO_INTEGER, NULL},
        {LLVMFPToUI, OP_TO_INTEGER, NULL},
    };
    if (opcode == LLVMOr && builder->bits > 1 && LLVMGetIsDisjoint(builder->value))
        opcode = LLVMAdd;
    for (int i = 0; i < COUNT_OF(simple); i++) {
        if (simple[i].opcode != opcode)
            continue;
        int first = build_operand(builder, 0);
        int second = LLVMGetNumOperands(builder->value) > 1 ? build_operand(builder, 1) : NO_SLOT;
        return build_op(builder,
                        (Op){simple[i].kind, .operands = {first, second, NO_SLOT}, builder->bits,
                             operand_bits(builder), .function = simple[i].function});
    }
    return build_unknown(builder);
}

static int build_instruction(Builder *builder) {
    LLVMOpcode opcode = LLVMGetInstructionOpcode(builder->value);
    if (!builder->bits || (opcode != LLVMCall && !operand_bits(builder)))
        return build_unknown(builder);
    switch (opcode) {
    case LLVMGetElementPtr:
        return build_address(builder);
    case LLVMICmp:
    case LLVMFCmp:
        return build_comparison(builder);
    case LLVMSelect:
        return build_select(builder);
    case LLVMBitCast:
        return build_bitcast(builder);
    case LLVMLoad:
        return build_load(builder);
    case LLVMCall:
        return build_call(builder);
    default:
        return build_simple(builder, opcode);
    }
}

static void decode_phi(Builder *builder, int slot) {
    Code *code = builder->code;
    IntList from = code->graph.nodes[builder->block].predecessors;
    Phi phi = {slot, builder->bits, is_float(LLVMTypeOf(builder->value)),
               ARENA_ARRAY(code->arena, int, from.count)};
    for (int k = 0; k < from.count; k++) {
        LLVMValueRef source = phi_source(builder->value, code->blocks[from.items[k]].ir);
        bool defined = !LLVMIsUndef(source) && code->graph.nodes[from.items[k]].position != NO_NODE;
        phi.sources[k] =
            defined ? code_slot(code, source, builder->component, builder->block) : NO_SLOT;
    }
    ARRAY_PUSH(code->arena, &code->blocks[builder->block].phis, phi);
}

static void decode_slot(Code *code, int index) {
    Slot slot = code->slots.items[index];
    Builder builder = {code,           slot.value,
                       slot.component, scalar_bits(code, LLVMTypeOf(slot.value)),
                       slot.block,     map_get(&code->sequence_index, pointer_key(slot.value))};
    if (LLVMIsAPHINode(slot.value) && builder.bits) {
        decode_phi(&builder, index);
        return;
    }
    int first_serial = code->op_count, result = build_instruction(&builder);
    if (code->op_count == first_serial ||
        ARRAY_LAST(&code->blocks[slot.block].ops).result != result)
        build_unary(&builder, OP_COPY, builder.bits, builder.bits, result);
    ARRAY_LAST(&code->blocks[slot.block].ops).result = index;
}

static int compare_ops(const void *a, const void *b) {
    const Op *first = a, *second = b;
    return first->sequence != second->sequence ? first->sequence - second->sequence
                                               : first->serial - second->serial;
}

void code_decode(Code *code) {
    for (int index = 0; index < code->slots.count; index++)
        if (code->slots.items[index].value)
            decode_slot(code, index);
    for (int index = 0; index < code->graph.node_count; index++) {
        CodeBlock *block = &code->blocks[index];
        if (block->ops.count)
            qsort(block->ops.items, block->ops.count, sizeof(Op), compare_ops);
    }
}
