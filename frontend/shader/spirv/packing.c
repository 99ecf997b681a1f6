// The functions of GLSL.std.450 that pack floats into a word, or take a float apart.
#include "frontend/shader/spirv/emit.h"

#include <spirv/unified1/GLSL.std.450.h>

enum { MANTISSA_BITS = 23, EXPONENT_MASK = 0xFF, EXPONENT_OF_HALF = 126 };

typedef enum { FIELD_UNORM, FIELD_SNORM, FIELD_HALF } FieldKind;

typedef struct {
    uint32_t pack, unpack;
    FieldKind kind;
    int count;
} WordPacking;

static const WordPacking packings[] = {
    {GLSLstd450PackUnorm4x8, GLSLstd450UnpackUnorm4x8, FIELD_UNORM, 4},
    {GLSLstd450PackSnorm4x8, GLSLstd450UnpackSnorm4x8, FIELD_SNORM, 4},
    {GLSLstd450PackUnorm2x16, GLSLstd450UnpackUnorm2x16, FIELD_UNORM, 2},
    {GLSLstd450PackSnorm2x16, GLSLstd450UnpackSnorm2x16, FIELD_SNORM, 2},
    {GLSLstd450PackHalf2x16, GLSLstd450UnpackHalf2x16, FIELD_HALF, 2},
};

static int field_bits(const WordPacking *packing) {
    return 32 / packing->count;
}

// The field that stands for 1.0.
static double full_scale(const WordPacking *packing) {
    return (1 << (field_bits(packing) - (packing->kind == FIELD_SNORM))) - 1;
}

static LLVMValueRef encode(Translator *t, const WordPacking *packing, LLVMValueRef x) {
    if (packing->kind == FIELD_HALF)
        return resize(t, spirv_to_half_bits(t, x), t->i32, false);
    x = spirv_clamp(t, x, packing->kind == FIELD_SNORM ? -1 : 0, 1);
    x = INTRINSIC(t, "llvm.rint", scale(t, x, full_scale(packing)));
    LLVMValueRef field = LLVMBuildFPToSI(t->builder, x, t->i32, "");
    if (packing->kind == FIELD_UNORM)
        return field;
    return binary(t, LLVMAnd, field, integer(t, (1 << field_bits(packing)) - 1));
}

static void pack(Translator *t, const WordPacking *packing) {
    Value floats = spirv_operand_as(t, EXTENDED_FIRST, t->f32, packing->count);
    LLVMValueRef word = integer(t, 0);
    for (int i = 0; i < packing->count; i++) {
        LLVMValueRef field = encode(t, packing, floats.parts[i]);
        word =
            binary(t, LLVMOr, word, binary(t, LLVMShl, field, integer(t, i * field_bits(packing))));
    }
    spirv_define_scalar(t, word);
}

static LLVMValueRef decode(Translator *t, const WordPacking *packing, LLVMValueRef bits) {
    LLVMTypeRef narrow = LLVMIntTypeInContext(t->context, (unsigned)field_bits(packing));
    LLVMValueRef field = resize(t, bits, narrow, false);
    if (packing->kind == FIELD_HALF)
        return spirv_from_half_bits(t, field);
    field = resize(t, field, t->i32, packing->kind == FIELD_SNORM);
    LLVMValueRef x =
        scale(t, LLVMBuildSIToFP(t->builder, field, t->f32, ""), 1 / full_scale(packing));
    return packing->kind == FIELD_SNORM ? INTRINSIC(t, "llvm.maxnum", x, number(x, -1)) : x;
}

static void unpack(Translator *t, const WordPacking *packing) {
    LLVMValueRef word = spirv_integer_operand(t, EXTENDED_FIRST);
    Value result = spirv_new_value(t, packing->count);
    for (int i = 0; i < packing->count; i++)
        result.parts[i] =
            decode(t, packing, binary(t, LLVMLShr, word, integer(t, i * field_bits(packing))));
    spirv_define(t, result);
}

static void pack_double(Translator *t) {
    LLVMValueRef pair =
        spirv_gather(t, t->i32, spirv_operand_as(t, EXTENDED_FIRST, t->i32, 2).parts, 2, 2);
    spirv_define_scalar(t, bitcast(t, pair, LLVMDoubleTypeInContext(t->context)));
}

static void unpack_double(Translator *t) {
    Value whole = spirv_operand_as(t, EXTENDED_FIRST, LLVMDoubleTypeInContext(t->context), 1);
    LLVMValueRef pair = bitcast(t, whole.parts[0], LLVMVectorType(t->i32, 2));
    Value result = spirv_new_value(t, 2);
    for (int i = 0; i < result.count; i++)
        result.parts[i] = LLVMBuildExtractElement(t->builder, pair, integer(t, i), "");
    spirv_define(t, result);
}

static void split_whole(Translator *t, LLVMValueRef x, LLVMValueRef *fraction,
                        LLVMValueRef *whole) {
    *whole = INTRINSIC(t, "llvm.trunc", x);
    *fraction = subtract(t, x, *whole);
}

// Shaders flush denormals, so a zero exponent field means zero.
static void split_exponent(Translator *t, LLVMValueRef x, LLVMValueRef *mantissa,
                           LLVMValueRef *exponent) {
    if (LLVMTypeOf(x) != t->f32)
        spirv_unsupported(t, "frexp of other than a 32-bit float");
    LLVMValueRef bits = bitcast(t, resize(t, x, t->f32, false), t->i32);
    LLVMValueRef field = binary(t, LLVMAnd, binary(t, LLVMLShr, bits, integer(t, MANTISSA_BITS)),
                                integer(t, EXPONENT_MASK));
    LLVMValueRef unbiased = subtract(t, field, integer(t, EXPONENT_OF_HALF));
    *exponent = choose(t, is_nonzero(t, field), unbiased, integer(t, 0));
    bits = subtract(t, bits, binary(t, LLVMShl, *exponent, integer(t, MANTISSA_BITS)));
    *mantissa = bitcast(t, bits, t->f32);
}

// modf and frexp give their second result in a struct, or through a pointer.
static void split(Translator *t, bool into_exponent, bool through_pointer) {
    Value x = spirv_operand_of_class(t, EXTENDED_FIRST, CLASS_FLOAT);
    Value result = spirv_new_value(t, 2 * x.count);
    Value second = {.type = result.type, .parts = result.parts + x.count, .count = x.count};
    for (int i = 0; i < x.count; i++)
        (into_exponent ? split_exponent : split_whole)(t, x.parts[i], &result.parts[i],
                                                       &second.parts[i]);
    const Pointer *pointer = through_pointer ? spirv_pointer_operand(t, EXTENDED_FIRST + 1) : NULL;
    if (pointer) {
        // HLSL's exponent is a float.
        for (int i = 0; into_exponent && pointer->type->scalar == t->f32 && i < x.count; i++)
            second.parts[i] = LLVMBuildSIToFP(t->builder, second.parts[i], t->f32, "");
        spirv_store(t, pointer, second);
        result.count = x.count;
    }
    spirv_define(t, result);
}

// Below the least exponent that a float has, it is 0.
static LLVMValueRef power_of_two(Translator *t, LLVMValueRef exponent, LLVMTypeRef scalar) {
    LLVMValueRef field = INTRINSIC(
        t, "llvm.smax", add(t, exponent, integer(t, EXPONENT_OF_HALF + 1)), integer(t, 0));
    return resize(t, bitcast(t, binary(t, LLVMShl, field, integer(t, MANTISSA_BITS)), t->f32),
                  scalar, false);
}

// No float is 2^128, though a product with it may be finite; so the exponent goes in two halves.
static LLVMValueRef scaled_by_power(Translator *t, LLVMValueRef x, LLVMValueRef exponent) {
    LLVMValueRef half = binary(t, LLVMAShr, exponent, integer(t, 1));
    x = LLVMBuildFMul(t->builder, x, power_of_two(t, half, LLVMTypeOf(x)), "");
    return LLVMBuildFMul(t->builder, x, power_of_two(t, subtract(t, exponent, half), LLVMTypeOf(x)),
                         "");
}

// glslang passes on the float that HLSL takes for an exponent.
static void load_exponent(Translator *t) {
    Value result = spirv_result_of_class(t, CLASS_FLOAT);
    LLVMTypeRef scalar = value_scalar(result);
    const Type *given = spirv_operand(t, EXTENDED_FIRST + 1).type;
    bool is_integer = given->scalar && !is_float(given->scalar);
    Value x = spirv_operand_as(t, EXTENDED_FIRST, scalar, result.count);
    Value exponents =
        spirv_operand_as(t, EXTENDED_FIRST + 1, is_integer ? t->i32 : t->f32, result.count);
    for (int i = 0; i < result.count; i++)
        result.parts[i] =
            is_integer
                ? scaled_by_power(t, x.parts[i], exponents.parts[i])
                : multiply(t, x.parts[i],
                           resize(t, INTRINSIC(t, "llvm.exp2", exponents.parts[i]), scalar, false));
    spirv_define(t, result);
}

bool spirv_translate_packing(Translator *t, uint32_t instruction) {
    for (int i = 0; i < COUNT_OF(packings); i++)
        if (instruction == packings[i].pack || instruction == packings[i].unpack) {
            (instruction == packings[i].pack ? pack : unpack)(t, &packings[i]);
            return true;
        }
    switch (instruction) {
    case GLSLstd450PackDouble2x32:
        pack_double(t);
        return true;
    case GLSLstd450UnpackDouble2x32:
        unpack_double(t);
        return true;
    case GLSLstd450Modf:
    case GLSLstd450ModfStruct:
        split(t, false, instruction == GLSLstd450Modf);
        return true;
    case GLSLstd450Frexp:
    case GLSLstd450FrexpStruct:
        split(t, true, instruction == GLSLstd450Frexp);
        return true;
    case GLSLstd450Ldexp:
        load_exponent(t);
        return true;
    default:
        return false;
    }
}
