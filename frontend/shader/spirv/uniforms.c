// Names the contents of a constant buffer for --arg: `tint`, `light.colour`, `weights[2]`.
#include "frontend/shader/spirv/translator.h"

enum { MAX_UNIFORMS = 1024, MAX_UNIFORM_COMPONENTS = 16 };

ValueType spirv_value_type(const Type *type, int bytes) {
    if (type->number == SCALAR_OPAQUE || type->part_count > MAX_UNIFORM_COMPONENTS)
        return (ValueType){SCALAR_OPAQUE, 1, bytes};
    return (ValueType){type->number, type->part_count, bytes};
}

static void add_uniform(Translator *t, Argument *argument, const char *name, ValueType type,
                        const Pointer *pointer) {
    int offset_bytes = pointer->variable->base_offset_bytes + (int)pointer->offset_bytes;
    ARRAY_PUSH(t->module->arena, &argument->uniforms, (Uniform){name, type, offset_bytes});
}

// In the order of memory. With padding, each stored column or row is a uniform of its own.
static void list_matrix(Translator *t, Argument *argument, const char *name, Pointer pointer) {
    const Type *type = pointer.type;
    int vectors = pointer.matrix.row_major ? type->element->length : type->length;
    int length = type->part_count / vectors, stride = spirv_matrix_stride(type, pointer.matrix);
    if (stride == length * type->smallest_bytes) {
        add_uniform(t, argument, name, spirv_value_type(type, vectors * stride), &pointer);
        return;
    }
    for (int i = 0; i < vectors; i++, pointer.offset_bytes += stride)
        add_uniform(t, argument, arena_printf(t->module->arena, "%s[%d]", name, i),
                    (ValueType){type->number, length, length * type->smallest_bytes}, &pointer);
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

void spirv_list_uniforms(Translator *t, Argument *argument, const char *name,
                         const Pointer *pointer) {
    const Type *type = pointer->type;
    if (!type->has_numbers || pointer->offset_bytes >= MAX_TYPE_BYTES)
        return;
    if (type->kind == TYPE_MATRIX) {
        list_matrix(t, argument, name, *pointer);
    } else if (type->kind != TYPE_ARRAY && type->kind != TYPE_STRUCT) {
        add_uniform(t, argument, name, spirv_value_type(type, type->bytes[LAYOUT_PACKED]), pointer);
    } else {
        // Long arrays are cut short: the whole buffer can still be given.
        for (int i = 0; i < type->length && !t->failed; i++) {
            if (type->kind == TYPE_ARRAY && argument->uniforms.count >= MAX_UNIFORMS)
                break;
            Pointer child = spirv_pointer_child(t, pointer, i);
            spirv_list_uniforms(t, argument, child_name(t, name, type, i), &child);
        }
    }
}
