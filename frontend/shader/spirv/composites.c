// Constants, and the instructions that only move a value's parts about.
#include "frontend/shader/spirv/emit.h"

static void construct(Translator *t) {
    Value result = spirv_zero_value(t, spirv_result_type(t));
    int filled = 0;
    for (int i = 0; i < t->instruction->count && !t->failed; i++) {
        Value piece = spirv_operand(t, i);
        for (int j = 0; j < piece.count; j++, filled++)
            if (filled < result.count)
                result.parts[filled] = piece.parts[j];
        spirv_spend(t, piece.count);
    }
    if (filled != result.count)
        spirv_damaged(t, "has %d scalars for a type of %d", filled, result.count);
    spirv_define(t, result);
}

// The parts of `composite` that the literal indices from operand `first` on pick.
static Value slice(Translator *t, Value composite, int first) {
    for (int i = first; i < t->instruction->count; i++) {
        const Type *type = composite.type;
        uint32_t index = spirv_word(t, i);
        // glslang indexes a one-component vector, which it declares as a scalar.
        if (!type_is_composite(type) && index == 0)
            continue;
        if (!type_is_composite(type) || index >= (uint32_t)type->length) {
            spirv_damaged(t, "has an index out of range");
            break;
        }
        composite.type = type_child(type, (int)index);
        composite.count = composite.type->part_count;
        composite.parts += type->kind == TYPE_STRUCT ? type->members[index].first_part
                                                     : (int)index * composite.count;
    }
    return composite;
}

static Value copy_of(Translator *t, Value value) {
    Value copy = spirv_new_value(t, value.count);
    copy.type = value.type;
    memcpy(copy.parts, value.parts, (size_t)value.count * sizeof *value.parts);
    return copy;
}

static void insert(Translator *t) {
    Value piece = spirv_operand(t, 0);
    Value result = copy_of(t, spirv_operand(t, 1));
    Value place = slice(t, result, 2);
    if (spirv_check_value(t, piece, place.type))
        memcpy(place.parts, piece.parts, (size_t)piece.count * sizeof *piece.parts);
    spirv_define(t, result);
}

static void shuffle(Translator *t) {
    Value first = spirv_operand(t, 0), second = spirv_operand(t, 1);
    Value result = spirv_zero_value(t, spirv_result_type(t));
    for (int i = 0; i < result.count; i++) {
        uint32_t index = spirv_word(t, 2 + i);
        if (index < (uint32_t)first.count)
            result.parts[i] = first.parts[index];
        else if (index < (uint32_t)(first.count + second.count))
            result.parts[i] = second.parts[index - (uint32_t)first.count];
        else if (index != UINT32_MAX)
            spirv_damaged(t, "has an index out of range");
    }
    spirv_define(t, result);
}

static Value vector_operand(Translator *t, int index) {
    Value vector = spirv_operand(t, index);
    if (vector.type->kind != TYPE_VECTOR)
        spirv_damaged(t, "needs a vector");
    return vector;
}

static void extract_dynamic(Translator *t) {
    Value vector = vector_operand(t, 0);
    LLVMValueRef index = spirv_integer_operand(t, 1), result = vector.parts[0];
    if (t->failed)
        return;
    for (int i = 1; i < vector.count; i++)
        result = choose(t, equal(t, index, integer(t, i)), vector.parts[i], result);
    spirv_define_scalar(t, result);
}

static void insert_dynamic(Translator *t) {
    Value result = copy_of(t, vector_operand(t, 0));
    if (t->failed)
        return;
    LLVMValueRef component = spirv_operand_as(t, 1, value_scalar(result), 1).parts[0];
    LLVMValueRef index = spirv_integer_operand(t, 2);
    for (int i = 0; i < result.count; i++)
        result.parts[i] = choose(t, equal(t, index, integer(t, i)), component, result.parts[i]);
    spirv_define(t, result);
}

static void select_parts(Translator *t) {
    const Type *type = spirv_result_type(t);
    Value if_true = spirv_operand(t, 1), if_false = spirv_operand(t, 2);
    if (!spirv_check_value(t, if_true, type) || !spirv_check_value(t, if_false, type))
        return;
    Value result = spirv_new_value(t, if_true.count);
    Value condition = spirv_operand_as(t, 0, t->i1, result.count);
    for (int i = 0; i < result.count; i++)
        result.parts[i] = choose(t, condition.parts[i], if_true.parts[i], if_false.parts[i]);
    spirv_define(t, result);
}

static void copy_object(Translator *t) {
    const Object *pointer = spirv_find(t, spirv_word(t, 0), OBJECT_POINTER);
    if (pointer)
        spirv_bind(t, t->instruction->result_id, *pointer);
    else
        spirv_define(t, spirv_operand(t, 0));
}

static void define_undefined(Translator *t) {
    Value zero = spirv_zero_value(t, spirv_result_type(t));
    spirv_bind(t, t->instruction->result_id,
               (Object){.kind = OBJECT_VALUE, .is_undefined = true, .value = zero});
}

bool spirv_translate_composite(Translator *t) {
    switch (t->instruction->opcode) {
    case SpvOpCompositeConstruct:
        construct(t);
        return true;
    case SpvOpCompositeExtract:
        spirv_define(t, slice(t, spirv_operand(t, 0), 1));
        return true;
    case SpvOpCompositeInsert:
        insert(t);
        return true;
    case SpvOpVectorShuffle:
        shuffle(t);
        return true;
    case SpvOpVectorExtractDynamic:
        extract_dynamic(t);
        return true;
    case SpvOpVectorInsertDynamic:
        insert_dynamic(t);
        return true;
    case SpvOpSelect:
        select_parts(t);
        return true;
    case SpvOpCopyObject:
    case SpvOpCopyLogical:
        copy_object(t);
        return true;
    case SpvOpUndef:
        define_undefined(t);
        return true;
    default:
        return false;
    }
}

static void declare_number(Translator *t) {
    const Type *type = spirv_result_type(t);
    if (type->kind != TYPE_INTEGER && type->kind != TYPE_FLOAT) {
        spirv_damaged(t, "is not of a number's type");
        return;
    }
    unsigned width = width_bits(type->scalar);
    uint64_t bits = spirv_word(t, 0) | (width > 32 ? (uint64_t)spirv_word(t, 1) << 32 : 0);
    LLVMValueRef pattern = LLVMConstInt(LLVMIntTypeInContext(t->context, width), bits, false);
    spirv_define_scalar(t, LLVMConstBitCast(pattern, type->scalar));
}

// An ordinary instruction, wrapped. Its operands are constants, so the builder folds it.
static void declare_operation(Translator *t) {
    const SpirvInstruction *wrapper = t->instruction;
    SpirvInstruction inner = *wrapper;
    inner.opcode = (SpvOp)spirv_word(t, 0);
    if (t->failed)
        return;
    inner.operands++;
    inner.count--;
    t->instruction = &inner;
    bool known = spirv_translate_arithmetic(t) || spirv_translate_composite(t);
    t->instruction = wrapper;
    const Object *result = spirv_find(t, wrapper->result_id, OBJECT_VALUE);
    for (int i = 0; result && i < result->value.count; i++)
        known = known && LLVMIsConstant(result->value.parts[i]);
    if (!known)
        spirv_damaged(t, "has no constant value");
}

bool spirv_declare_constant(Translator *t) {
    SpvOp opcode = t->instruction->opcode;
    if (opcode >= SpvOpSpecConstantTrue && opcode <= SpvOpSpecConstant && spirv_specialise(t))
        return true;
    switch (opcode) {
    case SpvOpConstantTrue:
    case SpvOpSpecConstantTrue:
        spirv_define_scalar(t, LLVMConstAllOnes(t->i1));
        return true;
    case SpvOpConstantFalse:
    case SpvOpSpecConstantFalse:
    case SpvOpConstantNull:
        spirv_define(t, spirv_zero_value(t, spirv_result_type(t)));
        return true;
    case SpvOpConstant:
    case SpvOpSpecConstant:
        declare_number(t);
        return true;
    case SpvOpConstantComposite:
    case SpvOpSpecConstantComposite:
        construct(t);
        return true;
    case SpvOpSpecConstantOp:
        declare_operation(t);
        return true;
    case SpvOpUndef:
        define_undefined(t);
        return true;
    default:
        return false;
    }
}
