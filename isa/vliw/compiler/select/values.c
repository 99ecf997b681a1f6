// LLVM's values as lists of numbers, and those numbers as bits in memory.
#include "isa/vliw/compiler/select/selector.h"

#include <stdlib.h>

static void fail_on_type(Selector *selector, LLVMTypeRef type) {
    char *name = LLVMPrintTypeToString(type);
    selector_fail(selector, DIAGNOSTIC_ERROR, "values of type %s can't be compiled for TeraScale",
                  name);
    LLVMDisposeMessage(name);
}

NumberType selector_number_type(Selector *selector, LLVMTypeRef type) {
    switch (LLVMGetTypeKind(type)) {
    case LLVMVectorTypeKind:
        return selector_number_type(selector, LLVMGetElementType(type));
    case LLVMPointerTypeKind:
        return (NumberType){32, false};
    case LLVMHalfTypeKind:
        return (NumberType){16, true};
    case LLVMFloatTypeKind:
        return (NumberType){32, true};
    case LLVMDoubleTypeKind:
        return (NumberType){64, true};
    case LLVMIntegerTypeKind:
        if (LLVMGetIntTypeWidth(type) <= 64)
            return (NumberType){(int)LLVMGetIntTypeWidth(type), false};
        break;
    default:
        break;
    }
    fail_on_type(selector, type);
    return (NumberType){32, false};
}

static void add_leaves(Selector *selector, TypeLeaves *leaves, LLVMTypeRef type, int offset_bits) {
    switch (LLVMGetTypeKind(type)) {
    case LLVMVoidTypeKind:
        break;
    case LLVMStructTypeKind:
        for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
            add_leaves(selector, leaves, LLVMStructGetTypeAtIndex(type, i),
                       offset_bits + 8 * (int)LLVMOffsetOfElement(selector->layout, type, i));
        break;
    case LLVMArrayTypeKind: {
        LLVMTypeRef element = LLVMGetElementType(type);
        int stride_bits = 8 * (int)LLVMABISizeOfType(selector->layout, element);
        for (int i = 0; i < (int)LLVMGetArrayLength2(type); i++)
            add_leaves(selector, leaves, element, offset_bits + i * stride_bits);
        break;
    }
    default: {
        NumberType number = selector_number_type(selector, type);
        int count = LLVMGetTypeKind(type) == LLVMVectorTypeKind ? (int)LLVMGetVectorSize(type) : 1;
        for (int i = 0; i < count; i++)
            ARRAY_PUSH(selector->arena, leaves, (TypeLeaf){number, offset_bits + i * number.bits});
    }
    }
}

TypeLeaves selector_leaves(Selector *selector, LLVMTypeRef type) {
    TypeLeaves leaves = {0};
    add_leaves(selector, &leaves, type, 0);
    return leaves;
}

static Numbers new_numbers(Selector *selector, int count) {
    return (Numbers){ARENA_ARRAY(selector->arena, Number, max_int(count, 1)), count, count};
}

Numbers selector_undefined(Selector *selector, LLVMTypeRef type) {
    return new_numbers(selector, selector_leaves(selector, type).count);
}

Numbers selector_words(Selector *selector, const Word *words, int count) {
    Numbers numbers = new_numbers(selector, count);
    for (int i = 0; i < count; i++)
        numbers.items[i].low = words[i];
    return numbers;
}

static Number scalar_constant(Selector *selector, LLVMValueRef constant) {
    NumberType type = selector_number_type(selector, LLVMTypeOf(constant));
    if (type.is_float) {
        LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(constant));
        constant = LLVMConstBitCast(constant, LLVMIntTypeInContext(context, (unsigned)type.bits));
    }
    uint64_t bits = 0;
    if (LLVMIsAConstantInt(constant) && !selector->failed)
        bits = type.bits == 1 ? (uint64_t)LLVMConstIntGetSExtValue(constant)
                              : LLVMConstIntGetZExtValue(constant);
    return type.bits > 32 ? number_constant(bits) : number_of(number_constant(bits).low);
}

static Numbers select_constant(Selector *selector, LLVMValueRef constant) {
    LLVMTypeRef type = LLVMTypeOf(constant);
    if (LLVMIsAUndefValue(constant))
        return selector_undefined(selector, type);
    if (LLVMIsAConstantExpr(constant))
        return select_instruction(selector, constant, LLVMGetConstOpcode(constant));
    if (LLVMIsAGlobalValue(constant))
        return selector_words(selector, (Word[]){selector_place(selector, constant)}, 1);
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    Numbers numbers = {0};
    if (kind != LLVMVectorTypeKind && kind != LLVMArrayTypeKind && kind != LLVMStructTypeKind) {
        ARRAY_PUSH(selector->arena, &numbers, scalar_constant(selector, constant));
        return numbers;
    }
    LLVMValueRef element;
    for (unsigned i = 0; (element = LLVMGetAggregateElement(constant, i)); i++) {
        Numbers inner = select_constant(selector, element);
        for (int n = 0; n < inner.count; n++)
            ARRAY_PUSH(selector->arena, &numbers, inner.items[n]);
    }
    return numbers;
}

Numbers selector_value(Selector *selector, LLVMValueRef value) {
    if (LLVMIsAConstant(value))
        return select_constant(selector, value);
    if (LLVMIsAArgument(value))
        return select_argument(selector, value);
    return selector->results.items[map_get(&selector->selected, pointer_key(value))];
}

Numbers selector_operand(Selector *selector, LLVMValueRef instruction, unsigned index) {
    return selector_value(selector, LLVMGetOperand(instruction, index));
}

Word selector_word(Selector *selector, LLVMValueRef instruction, unsigned index) {
    Numbers numbers = selector_operand(selector, instruction, index);
    return numbers.items ? numbers.items[0].low : (Word){0};
}

BitFields selector_to_fields(Selector *selector, LLVMTypeRef type, Numbers numbers) {
    TypeLeaves leaves = selector_leaves(selector, type);
    BitFields fields = {0};
    for (int i = 0; i < leaves.count; i++) {
        int offset = leaves.items[i].offset_bits, bits = leaves.items[i].type.bits;
        ARRAY_PUSH(selector->arena, &fields,
                   (BitField){numbers.items[i].low, offset, min_int(bits, 32)});
        if (bits > 32)
            ARRAY_PUSH(selector->arena, &fields,
                       (BitField){numbers.items[i].high, offset + 32, bits - 32});
    }
    return fields;
}

Word selector_gather_bits(Selector *selector, BitFields fields, int offset_bits, int bits) {
    OpBuilder *builder = selector->builder;
    Word gathered = {0};
    for (int i = 0; i < fields.count && fields.items[i].offset_bits < offset_bits + bits; i++) {
        BitField field = fields.items[i];
        int shift = field.offset_bits - offset_bits;
        if (shift + field.bits <= 0 || field.word.kind == WORD_NONE)
            continue;
        Word word = field.word;
        if (shift + field.bits < bits) // its upper bits would spoil the next piece
            word = integer_normalize(builder, number_of(word), field.bits, false).low;
        if (shift)
            word = alu_with(builder, shift > 0 ? VLIW_LSHL : VLIW_LSHR, word, abs(shift));
        gathered = gathered.kind == WORD_NONE ? word : alu2(builder, VLIW_OR_INT, gathered, word);
    }
    return gathered;
}

Numbers selector_from_fields(Selector *selector, LLVMTypeRef type, BitFields fields) {
    TypeLeaves leaves = selector_leaves(selector, type);
    Numbers numbers = new_numbers(selector, leaves.count);
    for (int i = 0; i < leaves.count; i++) {
        int offset = leaves.items[i].offset_bits, bits = leaves.items[i].type.bits;
        Number *number = &numbers.items[i];
        number->low = selector_gather_bits(selector, fields, offset, min_int(bits, 32));
        if (bits > 32)
            number->high = selector_gather_bits(selector, fields, offset + 32, bits - 32);
        if (bits == 1)
            *number = integer_resize(selector->builder, *number, 32, 1, false);
    }
    return numbers;
}
