// SPIR-V's types. A value of any type is held as a flat list of LLVM scalars, its parts: both back
// ends are scalar, and a struct, matrix or array then needs no code of its own.
#pragma once

#include "frontend/kernel.h"

#include <llvm-c/Types.h>
#include <spirv/unified1/spirv.h>
#include <stdint.h>

typedef enum {
    TYPE_VOID,
    TYPE_BOOL,
    TYPE_INTEGER,
    TYPE_FLOAT,
    TYPE_VECTOR,
    TYPE_MATRIX, // its elements are its columns
    TYPE_ARRAY,
    TYPE_STRUCT,
    TYPE_POINTER, // its part, if it has one, is a 64-bit address or else a buffer's argument
    TYPE_IMAGE,   // these three have the parts of HandlePart, so that variables can hold them
    TYPE_SAMPLER,
    TYPE_SAMPLED_IMAGE,
    TYPE_UNSUPPORTED,
} TypeKind;

// A sampler has only the first part, which then is the sampler's argument.
typedef enum { HANDLE_ARGUMENT, HANDLE_ELEMENT, HANDLE_SAMPLER, HANDLE_PARTS } HandlePart;

typedef enum {
    LAYOUT_PACKED,    // each scalar aligned to its own size
    LAYOUT_DECORATED, // as the Offset and stride decorations say
    LAYOUT_COUNT,
} Layout;

typedef struct Type Type;

// How the matrices within a struct's member lie in a buffer.
typedef struct {
    bool row_major;
    int stride_bytes; // 0: packed
} MatrixLayout;

typedef struct {
    const Type *type;
    int first_part, first_resource;
    int offset_bytes[LAYOUT_COUNT];
    MatrixLayout matrix;
} Member;

struct Type {
    TypeKind kind;
    uint32_t id;
    int depth;           // of the types nested in it
    int part_count;      // capped at MAX_TYPE_BYTES
    int resource_count;  // the image and sampler arguments that a uniform of this type makes
    LLVMTypeRef scalar;  // the type of every part, or NULL if they differ
    Scalar number;       // the same for a Kernel, with its sign; SCALAR_OPAQUE if they differ
    const Type *element; // of a vector, matrix, array or pointer; of an image's texel
    int length;          // elements or members; 0 for a run-time array
    const Member *members;
    bool is_unsized; // ends in a run-time array
    bool has_array, has_numbers;
    int bytes[LAYOUT_COUNT];
    int stride_bytes[LAYOUT_COUNT]; // of an array
    int smallest_bytes, alignment_bytes;
    SpvStorageClass storage; // of a pointer
    SpvDim dimension;        // this and the next two: of an image or sampled image
    ImageShape shape;
    bool is_storage_image;
    SpvOp unsupported; // the declaration, in it or nested, that can't be translated; else OpNop
};

enum { MAX_TYPE_BYTES = 1 << 28 };

static inline bool type_is_handle(const Type *type) {
    return type->kind == TYPE_IMAGE || type->kind == TYPE_SAMPLER ||
           type->kind == TYPE_SAMPLED_IMAGE;
}

static inline bool type_is_composite(const Type *type) {
    return type->kind == TYPE_VECTOR || type->kind == TYPE_MATRIX || type->kind == TYPE_ARRAY ||
           type->kind == TYPE_STRUCT;
}

static inline const Type *type_child(const Type *composite, int index) {
    return composite->kind == TYPE_STRUCT ? composite->members[index].type : composite->element;
}

// The LLVM type of one of its parts.
LLVMTypeRef spirv_part_type(const Type *type, int part);

// The bytes from one of a matrix's stored vectors, columns or rows, to the next.
int spirv_matrix_stride(const Type *matrix, MatrixLayout layout);
