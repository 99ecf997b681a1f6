// Reads the OpType instructions, and works out each type's parts and its layouts in memory.
#include "frontend/shader/spirv/translator.h"
#include "support/numbers.h"

enum { MAX_TYPE_DEPTH = 64, MAX_VECTOR_LENGTH = 4, REGISTER_BYTES = 16 };

static int capped(int64_t size) {
    return size > MAX_TYPE_BYTES ? MAX_TYPE_BYTES : (int)size;
}

LLVMTypeRef spirv_part_type(const Type *type, int part) {
    while (!type->scalar) {
        if (type->kind == TYPE_STRUCT) {
            const Member *member = &type->members[type->length - 1];
            while (member->first_part > part)
                member--;
            part -= member->first_part;
            type = member->type;
        } else {
            type = type->element;
            part %= type->part_count;
        }
    }
    return type->scalar;
}

int spirv_matrix_stride(const Type *matrix, MatrixLayout layout) {
    if (layout.stride_bytes)
        return layout.stride_bytes;
    return matrix->smallest_bytes * (layout.row_major ? matrix->length : matrix->element->length);
}

static void set_parts(Type *type, TypeKind kind, LLVMTypeRef scalar, int count, int part_bytes) {
    type->kind = kind;
    type->scalar = scalar;
    type->part_count = count;
    type->bytes[LAYOUT_PACKED] = type->bytes[LAYOUT_DECORATED] = count * part_bytes;
    type->smallest_bytes = type->alignment_bytes = part_bytes;
    type->has_numbers = !type_is_handle(type);
}

static void declare_number(Translator *t, Type *type, bool is_float) {
    static const struct {
        uint32_t bits;
        Scalar as_float, as_signed, as_unsigned;
    } widths[] = {{8, SCALAR_OPAQUE, SCALAR_I8, SCALAR_U8},
                  {16, SCALAR_F16, SCALAR_I16, SCALAR_U16},
                  {32, SCALAR_F32, SCALAR_I32, SCALAR_U32},
                  {64, SCALAR_F64, SCALAR_I64, SCALAR_U64}};
    uint32_t bits = spirv_word(t, 0);
    for (int i = 0; i < COUNT_OF(widths); i++)
        if (widths[i].bits == bits)
            type->number = is_float           ? widths[i].as_float
                           : spirv_word(t, 1) ? widths[i].as_signed
                                              : widths[i].as_unsigned;
    if (type->number == SCALAR_OPAQUE) {
        spirv_damaged(t, "has a width of %u bits", bits);
        return;
    }
    LLVMTypeRef scalar = !is_float    ? LLVMIntTypeInContext(t->context, bits)
                         : bits == 16 ? LLVMHalfTypeInContext(t->context)
                         : bits == 32 ? t->f32
                                      : LLVMDoubleTypeInContext(t->context);
    set_parts(type, is_float ? TYPE_FLOAT : TYPE_INTEGER, scalar, 1, (int)bits / 8);
}

// Takes over from a nested type what holds for everything that contains it.
static void inherit(Translator *t, Type *type, const Type *inner, bool is_first) {
    type->depth = max_int(type->depth, inner->depth + 1);
    if (type->depth > MAX_TYPE_DEPTH)
        spirv_damaged(t, "nests types more than %d deep", MAX_TYPE_DEPTH);
    if (inner->kind == TYPE_VOID)
        spirv_damaged(t, "holds a type that has no values");
    type->scalar = is_first || type->scalar == inner->scalar ? inner->scalar : NULL;
    type->number = is_first || type->number == inner->number ? inner->number : SCALAR_OPAQUE;
    type->smallest_bytes =
        is_first ? inner->smallest_bytes : min_int(type->smallest_bytes, inner->smallest_bytes);
    type->alignment_bytes = max_int(type->alignment_bytes, inner->alignment_bytes);
    type->is_unsized |= inner->is_unsized;
    type->has_array |= inner->has_array;
    type->has_numbers |= inner->has_numbers;
    if (inner->unsupported)
        type->unsupported = inner->unsupported;
}

static void declare_sequence(Translator *t, Type *type, TypeKind kind, int64_t length) {
    const Type *element = spirv_type(t, spirv_word(t, 0));
    type->kind = kind;
    type->element = element;
    type->length = capped(length);
    inherit(t, type, element, true);
    type->has_array |= kind == TYPE_ARRAY;
    type->part_count = capped((int64_t)type->length * element->part_count);
    type->resource_count = element->resource_count;

    // An array of blocks has no stride: its buffers are taken to lie end to end.
    int stride = spirv_decoration(t->spirv, type->id, NO_MEMBER, SpvDecorationArrayStride);
    if (stride <= 0)
        stride = (int)round_up(element->bytes[LAYOUT_DECORATED],
                               element->kind == TYPE_STRUCT ? REGISTER_BYTES : 1);
    type->stride_bytes[LAYOUT_PACKED] = element->bytes[LAYOUT_PACKED];
    type->stride_bytes[LAYOUT_DECORATED] = capped(stride);
    for (int layout = 0; layout < LAYOUT_COUNT; layout++)
        type->bytes[layout] = capped((int64_t)type->length * type->stride_bytes[layout]);
}

static void declare_vector_or_matrix(Translator *t, Type *type, TypeKind kind) {
    uint32_t length = spirv_word(t, 1);
    declare_sequence(t, type, kind, length);
    TypeKind inner = type->element->kind;
    bool fits = kind == TYPE_MATRIX
                    ? inner == TYPE_VECTOR
                    : inner == TYPE_BOOL || inner == TYPE_INTEGER || inner == TYPE_FLOAT;
    if (!fits || length < 1 || length > MAX_VECTOR_LENGTH)
        spirv_damaged(t, "has the wrong kind or number of elements");
}

static void declare_array(Translator *t, Type *type) {
    uint32_t length = spirv_constant_operand(t, 1);
    if (length == 0)
        spirv_damaged(t, "has no elements");
    declare_sequence(t, type, TYPE_ARRAY, length);
}

// Up to its last scalar: what follows may lie in the padding after an array or a matrix.
static int64_t occupied_bytes(const Type *type, MatrixLayout matrix) {
    if (type->kind == TYPE_ARRAY && type->length)
        return (int64_t)(type->length - 1) * type->stride_bytes[LAYOUT_DECORATED] +
               capped(occupied_bytes(type->element, matrix));
    if (type->kind != TYPE_MATRIX)
        return type->bytes[LAYOUT_DECORATED];
    int vectors = matrix.row_major ? type->element->length : type->length;
    return (int64_t)(vectors - 1) * spirv_matrix_stride(type, matrix) +
           type->bytes[LAYOUT_PACKED] / vectors;
}

static void place_member(const Translator *t, Type *type, int index, Member *member) {
    const SpirvModule *spirv = t->spirv;
    const Type *inner = member->type;
    member->matrix.row_major = spirv_is_decorated(spirv, type->id, index, SpvDecorationRowMajor);
    member->matrix.stride_bytes =
        capped(max_int(0, spirv_decoration(spirv, type->id, index, SpvDecorationMatrixStride)));

    int packed = capped(round_up(type->bytes[LAYOUT_PACKED], inner->alignment_bytes));
    member->offset_bytes[LAYOUT_PACKED] = packed;
    type->bytes[LAYOUT_PACKED] = capped((int64_t)packed + inner->bytes[LAYOUT_PACKED]);

    int end = type->bytes[LAYOUT_DECORATED];
    int offset = spirv_decoration(spirv, type->id, index, SpvDecorationOffset);
    if (offset == UNDECORATED)
        offset = (int)round_up(end, inner->alignment_bytes);
    member->offset_bytes[LAYOUT_DECORATED] = capped(offset);
    type->bytes[LAYOUT_DECORATED] =
        max_int(end, capped(offset + occupied_bytes(inner, member->matrix)));
}

static void declare_struct(Translator *t, Type *type) {
    type->kind = TYPE_STRUCT;
    type->length = t->instruction->count;
    Member *members = ARENA_ARRAY(t->arena, Member, type->length);
    type->members = members;
    for (int i = 0; i < type->length; i++) {
        const Type *inner = spirv_type(t, spirv_word(t, i));
        inherit(t, type, inner, i == 0);
        members[i] = (Member){
            .type = inner, .first_part = type->part_count, .first_resource = type->resource_count};
        place_member(t, type, i, &members[i]);
        type->part_count = capped((int64_t)type->part_count + inner->part_count);
        type->resource_count = capped((int64_t)type->resource_count + inner->resource_count);
    }
    type->bytes[LAYOUT_PACKED] = (int)round_up(type->bytes[LAYOUT_PACKED], type->alignment_bytes);
}

static ImageShape image_shape(Translator *t, SpvDim dimension, bool arrayed, bool multisampled) {
    switch (dimension) {
    case SpvDim1D:
        return arrayed ? SHAPE_1D_ARRAY : SHAPE_1D;
    case SpvDim2D:
    case SpvDimRect:
    case SpvDimSubpassData:
        if (multisampled)
            return arrayed ? SHAPE_2D_MULTISAMPLE_ARRAY : SHAPE_2D_MULTISAMPLE;
        return arrayed ? SHAPE_2D_ARRAY : SHAPE_2D;
    case SpvDim3D:
        return SHAPE_3D;
    case SpvDimCube:
        return arrayed ? SHAPE_CUBE_ARRAY : SHAPE_CUBE;
    case SpvDimBuffer:
        return SHAPE_BUFFER;
    default:
        spirv_damaged(t, "has an unknown dimension");
        return SHAPE_2D;
    }
}

static void declare_image(Translator *t, Type *type) {
    enum { TEXEL, DIMENSION, DEPTH, ARRAYED, MULTISAMPLED, USE, USED_AS_STORAGE = 2 };
    set_parts(type, TYPE_IMAGE, t->i32, HANDLE_SAMPLER, sizeof(uint32_t));
    type->resource_count = 1;
    type->element = spirv_type(t, spirv_word(t, TEXEL));
    type->dimension = (SpvDim)spirv_word(t, DIMENSION);
    type->shape =
        image_shape(t, type->dimension, spirv_word(t, ARRAYED), spirv_word(t, MULTISAMPLED));
    type->is_storage_image =
        spirv_word(t, USE) == USED_AS_STORAGE && type->dimension != SpvDimSubpassData;
    // A storage cube is addressed by face, as the layers of an array are.
    if (type->is_storage_image && type->dimension == SpvDimCube)
        type->shape = SHAPE_2D_ARRAY;
}

static void declare_sampled_image(Translator *t, Type *type) {
    const Type *image = spirv_type(t, spirv_word(t, 0));
    if (image->kind != TYPE_IMAGE) {
        spirv_damaged(t, "is not of an image");
        return;
    }
    uint32_t id = type->id;
    *type = *image;
    type->id = id;
    set_parts(type, TYPE_SAMPLED_IMAGE, t->i32, HANDLE_PARTS, sizeof(uint32_t));
    type->resource_count = 2;
}

static void declare_pointer(Translator *t, Type *type, SpvStorageClass storage) {
    type->kind = TYPE_POINTER;
    type->storage = storage;
    if (storage == SpvStorageClassPhysicalStorageBuffer) {
        set_parts(type, TYPE_POINTER, t->i64, 1, sizeof(uint64_t));
        type->number = SCALAR_U64;
    } else if (storage == SpvStorageClassStorageBuffer) {
        set_parts(type, TYPE_POINTER, t->i32, 1, sizeof(uint32_t));
        type->has_numbers = false;
    }
}

// Structs hold a pointer that was declared forward, so it is completed where it lies.
static bool complete_forward_pointer(Translator *t) {
    Object *earlier = spirv_find(t, t->instruction->result_id, OBJECT_TYPE);
    if (!earlier || earlier->type->kind != TYPE_POINTER || earlier->type->element)
        return false;
    earlier->type->element = spirv_type(t, spirv_word(t, 1));
    return true;
}

static bool read_type(Translator *t, Type *type) {
    SpvOp opcode = t->instruction->opcode;
    switch (opcode) {
    case SpvOpTypeVoid:
    case SpvOpTypeFunction:
        return true;
    case SpvOpTypeBool:
        set_parts(type, TYPE_BOOL, t->i1, 1, sizeof(uint32_t));
        type->number = SCALAR_U32;
        return true;
    case SpvOpTypeInt:
    case SpvOpTypeFloat:
        declare_number(t, type, opcode == SpvOpTypeFloat);
        return true;
    case SpvOpTypeVector:
    case SpvOpTypeMatrix:
        declare_vector_or_matrix(t, type, opcode == SpvOpTypeVector ? TYPE_VECTOR : TYPE_MATRIX);
        return true;
    case SpvOpTypeArray:
        declare_array(t, type);
        return true;
    case SpvOpTypeRuntimeArray:
        declare_sequence(t, type, TYPE_ARRAY, 0);
        type->is_unsized = true;
        return true;
    case SpvOpTypeStruct:
        declare_struct(t, type);
        return true;
    case SpvOpTypeImage:
        declare_image(t, type);
        return true;
    case SpvOpTypeSampler:
        set_parts(type, TYPE_SAMPLER, t->i32, 1, sizeof(uint32_t));
        type->resource_count = 1;
        return true;
    case SpvOpTypeSampledImage:
        declare_sampled_image(t, type);
        return true;
    case SpvOpTypeForwardPointer:
        type->id = spirv_word(t, 0);
        declare_pointer(t, type, (SpvStorageClass)spirv_word(t, 1));
        return true;
    case SpvOpTypePointer:
        declare_pointer(t, type, (SpvStorageClass)spirv_word(t, 0));
        type->element = spirv_type(t, spirv_word(t, 1));
        return true;
    default:
        // Every other declaration with a result and no type is a type, an error only if used.
        type->kind = TYPE_UNSUPPORTED;
        type->unsupported = opcode;
        return t->instruction->result_id && !t->instruction->type_id;
    }
}

bool spirv_declare_type(Translator *t) {
    if (t->instruction->opcode == SpvOpTypePointer && complete_forward_pointer(t))
        return true;
    Type type = {.id = t->instruction->result_id, .smallest_bytes = 1, .alignment_bytes = 1};
    if (!read_type(t, &type))
        return false;
    spirv_bind(t, type.id,
               (Object){.kind = OBJECT_TYPE, .type = arena_copy(t->arena, &type, sizeof type)});
    return true;
}
