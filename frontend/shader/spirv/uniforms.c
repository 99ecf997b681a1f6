// Names the contents of a constant buffer for --arg: `tint`, `light.colour`, `weights[2]`.
#include "frontend/shader/spirv/emit.h"

enum { MAX_UNIFORMS = 1024, MAX_UNIFORM_COMPONENTS = 16 };

ValueType spirv_value_type(const Type *type, int bytes) {
    if (type->number == SCALAR_OPAQUE || type->part_count > MAX_UNIFORM_COMPONENTS)
        return (ValueType){SCALAR_OPAQUE, 1, bytes};
    return (ValueType){type->number, type->part_count, bytes};
}

static uint64_t bits_of(Translator *t, LLVMValueRef constant) {
    LLVMTypeRef pattern = LLVMIntTypeInContext(t->context, width_bits(LLVMTypeOf(constant)));
    LLVMValueRef bits = LLVMConstBitCast(constant, pattern);
    return LLVMIsAConstantInt(bits) ? LLVMConstIntGetZExtValue(bits) : 0;
}

// `initial` is its parts, or NULL.
static void add_uniform(Translator *t, Argument *argument, const char *name, ValueType type,
                        const Pointer *pointer, const LLVMValueRef *initial) {
    Uniform uniform = {.name = name,
                       .type = type,
                       .offset_bytes =
                           pointer->variable->base_offset_bytes + (int)pointer->offset_bytes};
    if (initial && type.scalar != SCALAR_OPAQUE) {
        int part_bytes = pointer->type->smallest_bytes;
        char *bytes = arena_alloc(t->module->arena, (size_t)type.bytes, 1);
        for (int i = 0; i < type.components; i++)
            memcpy(bytes + i * part_bytes, &(uint64_t){bits_of(t, initial[i])}, (size_t)part_bytes);
        uniform.initial = bytes;
    }
    ARRAY_PUSH(t->module->arena, &argument->uniforms, uniform);
}

// In the order of memory. With padding, each stored column or row is a uniform of its own.
static void list_matrix(Translator *t, Argument *argument, const char *name, Pointer pointer,
                        const LLVMValueRef *initial) {
    const Type *type = pointer.type;
    int vectors = pointer.matrix.row_major ? type->element->length : type->length;
    int length = type->part_count / vectors, stride = spirv_matrix_stride(type, pointer.matrix);
    if (stride == length * type->smallest_bytes) {
        add_uniform(t, argument, name, spirv_value_type(type, vectors * stride), &pointer, initial);
        return;
    }
    for (int i = 0; i < vectors; i++, pointer.offset_bytes += stride)
        add_uniform(t, argument, arena_printf(t->module->arena, "%s[%d]", name, i),
                    (ValueType){type->number, length, length * type->smallest_bytes}, &pointer,
                    initial ? initial + i * length : NULL);
}

static const char *child_name(Translator *t, const char *name, const Type *type, int index) {
    Arena *arena = t->module->arena;
    if (type->kind == TYPE_ARRAY)
        return arena_printf(arena, "%s[%d]", name, index);
    const char *member = spirv_user_name(t, type->id, index);
    if (!*member)
        member = arena_printf(arena, "member%d", index);
    return *name ? arena_printf(arena, "%s.%s", name, member) : member;
}

static void list(Translator *t, Argument *argument, const char *name, const Pointer *pointer,
                 const LLVMValueRef *initial) {
    const Type *type = pointer->type;
    if (!type->has_numbers || pointer->offset_bytes >= MAX_TYPE_BYTES)
        return;
    if (type->kind == TYPE_MATRIX) {
        list_matrix(t, argument, name, *pointer, initial);
    } else if (type->kind != TYPE_ARRAY && type->kind != TYPE_STRUCT) {
        add_uniform(t, argument, name, spirv_value_type(type, type->bytes[LAYOUT_PACKED]), pointer,
                    initial);
    } else {
        // Long arrays are cut short: the whole buffer can still be given.
        for (int i = 0; i < type->length && !t->failed; i++) {
            if (type->kind == TYPE_ARRAY && argument->uniforms.count >= MAX_UNIFORMS)
                break;
            Pointer child = spirv_pointer_child(t, pointer, i);
            list(t, argument, child_name(t, name, type, i), &child, initial);
            initial = initial ? initial + child.type->part_count : NULL;
        }
    }
}

void spirv_list_uniforms(Translator *t, Argument *argument, const char *name, Variable *variable) {
    enum { INITIALIZER = 1 };
    t->instruction = spirv_definition(t->spirv, variable->id);
    Value initial = t->instruction && t->instruction->count > INITIALIZER
                        ? spirv_operand(t, INITIALIZER)
                        : (Value){0};
    Pointer pointer = spirv_pointer_to(variable);
    list(t, argument, name, &pointer,
         initial.parts && spirv_check_value(t, initial, variable->type) ? initial.parts : NULL);
}
