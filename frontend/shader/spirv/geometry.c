// Linear algebra: the core instructions on matrices, and GLSL.std.450's on vectors and matrices.
// A matrix's parts are its columns, one after the other, however it lies in a buffer.
#include "frontend/shader/spirv/emit.h"

#include <spirv/unified1/GLSL.std.450.h>

enum { MAX_ORDER = 4 };

typedef struct {
    const LLVMValueRef *parts;
    int rows, columns;
} Matrix;

static LLVMValueRef entry(Matrix matrix, int row, int column) {
    return matrix.parts[column * matrix.rows + row];
}

// A vector counts as a row or as a column. HLSL has matrices of integers too.
static Matrix matrix_operand(Translator *t, int index, bool vector_is_row) {
    const Type *result = spirv_result_type(t);
    Value value = spirv_operand(t, index);
    if (!result->scalar || result->has_array || value.count < 1)
        spirv_damaged(t, "needs numbers");
    if (t->failed)
        return (Matrix){0};
    const LLVMValueRef *parts = spirv_operand_as(t, index, result->scalar, value.count).parts;
    if (value.type->kind == TYPE_MATRIX)
        return (Matrix){parts, value.type->element->length, value.type->length};
    if (value.count > MAX_ORDER)
        spirv_damaged(t, "needs a vector or a matrix");
    return vector_is_row ? (Matrix){parts, 1, value.count} : (Matrix){parts, value.count, 1};
}

static void product(Translator *t, bool is_outer) {
    Matrix left = matrix_operand(t, 0, !is_outer), right = matrix_operand(t, 1, is_outer);
    if (left.columns != right.rows)
        spirv_damaged(t, "has operands whose sizes don't match");
    if (t->failed)
        return;
    Value result = spirv_new_value(t, left.rows * right.columns);
    for (int row = 0; row < left.rows; row++) {
        LLVMValueRef across[MAX_ORDER] = {0};
        for (int i = 0; i < left.columns; i++)
            across[i] = entry(left, row, i);
        for (int column = 0; column < right.columns; column++)
            result.parts[column * left.rows + row] =
                spirv_dot(t, across, right.parts + column * right.rows, right.rows);
    }
    spirv_define(t, result);
}

static void transpose(Translator *t) {
    Matrix matrix = matrix_operand(t, 0, false);
    Value result = spirv_new_value(t, matrix.rows * matrix.columns);
    for (int row = 0; row < matrix.rows; row++)
        for (int column = 0; column < matrix.columns; column++)
            result.parts[row * matrix.columns + column] = entry(matrix, row, column);
    spirv_define(t, result);
}

bool spirv_translate_matrix(Translator *t) {
    switch (t->instruction->opcode) {
    case SpvOpDot:
    case SpvOpVectorTimesMatrix:
    case SpvOpMatrixTimesVector:
    case SpvOpMatrixTimesMatrix:
    case SpvOpOuterProduct:
        product(t, t->instruction->opcode == SpvOpOuterProduct);
        return true;
    case SpvOpTranspose:
        transpose(t);
        return true;
    default:
        return false;
    }
}

// The determinant of the rows and columns whose bits are set. The optimiser merges the repeats.
static LLVMValueRef minor(Translator *t, Matrix matrix, unsigned rows, unsigned columns) {
    if (!rows)
        return number(matrix.parts[0], 1);
    int column = __builtin_ctz(columns);
    LLVMValueRef sum = NULL;
    bool is_odd = false;
    for (int row = 0; row < matrix.rows; row++) {
        if (!(rows >> row & 1))
            continue;
        LLVMValueRef rest = minor(t, matrix, rows & ~(1U << row), columns & ~(1U << column));
        LLVMValueRef term = multiply(t, entry(matrix, row, column), rest);
        sum = !sum ? term : is_odd ? subtract(t, sum, term) : add(t, sum, term);
        is_odd = !is_odd;
    }
    return sum;
}

static void determinant_or_inverse(Translator *t, bool inverts) {
    Matrix matrix = matrix_operand(t, EXTENDED_FIRST, false);
    if (matrix.rows != matrix.columns)
        spirv_damaged(t, "needs a square matrix");
    if (t->failed)
        return;
    unsigned all = (1U << matrix.rows) - 1;
    LLVMValueRef determinant = minor(t, matrix, all, all);
    if (!inverts) {
        spirv_define_scalar(t, determinant);
        return;
    }
    LLVMValueRef factor = divide(t, number(determinant, 1), determinant);
    Value result = spirv_new_value(t, matrix.rows * matrix.rows);
    for (int i = 0; i < result.count; i++) {
        int row = i % matrix.rows, column = i / matrix.rows;
        LLVMValueRef cofactor = minor(t, matrix, all & ~(1U << column), all & ~(1U << row));
        result.parts[i] = multiply(t, (row + column) % 2 ? negate(t, cofactor) : cofactor, factor);
    }
    spirv_define(t, result);
}

// The function's operand, in the shape of its first.
static Value vector(Translator *t, int index) {
    Value first = spirv_operand_of_class(t, EXTENDED_FIRST, CLASS_FLOAT);
    return spirv_operand_as(t, EXTENDED_FIRST + index, value_scalar(first), first.count);
}

static LLVMValueRef dot(Translator *t, Value a, Value b) {
    return spirv_dot(t, a.parts, b.parts, a.count);
}

static Value scaled(Translator *t, Value a, LLVMValueRef factor) {
    Value result = spirv_new_value(t, a.count);
    for (int i = 0; i < a.count; i++)
        result.parts[i] = multiply(t, a.parts[i], factor);
    return result;
}

static Value difference(Translator *t, Value a, Value b) {
    Value result = spirv_new_value(t, a.count);
    for (int i = 0; i < a.count; i++)
        result.parts[i] = subtract(t, a.parts[i], b.parts[i]);
    return result;
}

static LLVMValueRef length(Translator *t, Value a) {
    return a.count == 1 ? INTRINSIC(t, "llvm.fabs", a.parts[0])
                        : INTRINSIC(t, "llvm.sqrt", dot(t, a, a));
}

static Value normalize(Translator *t, Value a) {
    return scaled(t, a, spirv_inverse_square_root(t, dot(t, a, a)));
}

static Value cross(Translator *t, Value a, Value b) {
    Value result = spirv_new_value(t, a.count);
    for (int i = 0; i < a.count; i++) {
        int next = (i + 1) % a.count, last = (i + 2) % a.count;
        LLVMValueRef forward = multiply(t, a.parts[next], b.parts[last]);
        result.parts[i] = subtract(t, forward, multiply(t, a.parts[last], b.parts[next]));
    }
    return result;
}

static Value face_forward(Translator *t, Value normal, Value incident, Value reference) {
    LLVMValueRef facing = dot(t, reference, incident);
    LLVMValueRef faces = less(t, facing, number(facing, 0));
    return scaled(t, normal, choose(t, faces, number(facing, 1), number(facing, -1)));
}

static Value reflect(Translator *t, Value incident, Value normal) {
    return difference(t, incident, scaled(t, normal, scale(t, dot(t, normal, incident), 2)));
}

static Value refract(Translator *t, Value incident, Value normal, LLVMValueRef ratio) {
    LLVMValueRef cosine = dot(t, normal, incident), one = number(ratio, 1), zero = number(ratio, 0);
    LLVMValueRef sine_squared = subtract(t, one, multiply(t, cosine, cosine));
    LLVMValueRef out_squared =
        subtract(t, one, multiply(t, multiply(t, ratio, ratio), sine_squared));
    LLVMValueRef out_cosine = INTRINSIC(t, "llvm.sqrt", out_squared);
    Value bend = scaled(t, normal, add(t, multiply(t, ratio, cosine), out_cosine));
    Value result = difference(t, scaled(t, incident, ratio), bend);
    LLVMValueRef is_reflected = less(t, out_squared, zero);
    for (int i = 0; i < result.count; i++)
        result.parts[i] = choose(t, is_reflected, zero, result.parts[i]);
    return result;
}

bool spirv_translate_geometry(Translator *t, uint32_t instruction) {
    switch (instruction) {
    case GLSLstd450Determinant:
    case GLSLstd450MatrixInverse:
        determinant_or_inverse(t, instruction == GLSLstd450MatrixInverse);
        return true;
    case GLSLstd450Length:
        spirv_define_scalar(t, length(t, vector(t, 0)));
        return true;
    case GLSLstd450Distance:
        spirv_define_scalar(t, length(t, difference(t, vector(t, 0), vector(t, 1))));
        return true;
    case GLSLstd450Normalize:
        spirv_define(t, normalize(t, vector(t, 0)));
        return true;
    case GLSLstd450Cross:
        spirv_define(t, cross(t, vector(t, 0), vector(t, 1)));
        return true;
    case GLSLstd450FaceForward:
        spirv_define(t, face_forward(t, vector(t, 0), vector(t, 1), vector(t, 2)));
        return true;
    case GLSLstd450Reflect:
        spirv_define(t, reflect(t, vector(t, 0), vector(t, 1)));
        return true;
    case GLSLstd450Refract:
        spirv_define(t, refract(t, vector(t, 0), vector(t, 1), vector(t, 2).parts[0]));
        return true;
    default:
        return false;
    }
}
