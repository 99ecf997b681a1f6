// Checked access to ids and operands. LLVM's builder trusts its caller, so nothing reaches it from
// a module without passing through here.
#include "frontend/shader/spirv/emit.h"
#include "support/string_list.h"

enum { MAX_VALUE_PARTS = 1 << 16, MAX_WORK = 4000000 };

void spirv_fail(Translator *t, DiagnosticKind kind, const char *format, ...) {
    if (t->failed)
        return;
    t->failed = true;
    va_list arguments;
    va_start(arguments, format);
    diagnose(t->diagnostics, kind, t->location, "%s", arena_vprintf(t->arena, format, arguments));
    va_end(arguments);
}

void spirv_damaged(Translator *t, const char *complaint_format, ...) {
    if (t->failed)
        return;
    va_list arguments;
    va_start(arguments, complaint_format);
    const char *complaint = arena_vprintf(t->arena, complaint_format, arguments);
    va_end(arguments);
    const char *opcode = spirv_enumerant(t->arena, "Op", t->instruction->opcode);
    if (t->options->language == LANGUAGE_SPIRV)
        spirv_fail(t, DIAGNOSTIC_ERROR, "damaged SPIR-V: Op%s at byte %d %s", opcode,
                   t->instruction->offset_bytes, complaint);
    else
        spirv_fail(t, DIAGNOSTIC_ERROR, "%s makes invalid SPIR-V of this line: Op%s %s",
                   t->options->language == LANGUAGE_GLSL ? "glslang" : "the compiler", opcode,
                   complaint);
}

void spirv_unsupported(Translator *t, const char *construct) {
    spirv_fail(t, DIAGNOSTIC_ERROR, "%s is not supported", construct);
}

void spirv_unsupported_opcode(Translator *t, SpvOp opcode) {
    static const struct {
        const char *in_name, *feature;
    } features[] = {{"Sparse", "sparse residency"},
                    {"Ray", "ray tracing"},
                    {"AccelerationStructure", "ray tracing"},
                    {"Interlock", "fragment interlock"},
                    {"Cooperative", "cooperative matrix arithmetic"}};
    const char *name = spirv_enumerant(t->arena, "Op", opcode);
    if (!spirv_is_known(t->spirv, opcode))
        spirv_fail(t, DIAGNOSTIC_ERROR, "unknown SPIR-V opcode %s at byte %d%s%s", name,
                   t->instruction->offset_bytes, t->extensions.count ? "; the module uses " : "",
                   strings_join(t->arena, t->extensions, ", "));
    for (int i = 0; i < COUNT_OF(features); i++)
        if (strstr(name, features[i].in_name))
            spirv_unsupported(t, arena_printf(t->arena, "%s (Op%s)", features[i].feature, name));
    spirv_unsupported(t, arena_printf(t->arena, "the SPIR-V instruction Op%s", name));
}

bool spirv_spend(Translator *t, int64_t work) {
    t->work += work;
    if (t->work > MAX_WORK)
        spirv_fail(t, DIAGNOSTIC_LIMIT, "with its calls expanded, the shader is over %d operations",
                   MAX_WORK);
    return !t->failed;
}

// An id is bound anew each time its function is expanded.
void spirv_bind(Translator *t, uint32_t id, Object object) {
    if (t->failed)
        return;
    int index = map_get(&t->object_indices, id);
    if (index != MAP_ABSENT) {
        t->objects.items[index] = object;
        return;
    }
    map_put(&t->object_indices, id, t->objects.count);
    ARRAY_PUSH(t->arena, &t->objects, object);
}

Object *spirv_find(const Translator *t, uint32_t id, ObjectKind kind) {
    int index = map_get(&t->object_indices, id);
    if (index == MAP_ABSENT || t->objects.items[index].kind != kind)
        return NULL;
    return &t->objects.items[index];
}

static const Type *stand_in_type(void) {
    static const Type nothing = {.kind = TYPE_VOID, .smallest_bytes = 1, .alignment_bytes = 1};
    return &nothing;
}

const Type *spirv_type(Translator *t, uint32_t id) {
    const Object *object = spirv_find(t, id, OBJECT_TYPE);
    if (object)
        return object->type;
    spirv_damaged(t, "uses %%%u, which is not a type", id);
    return stand_in_type();
}

Value spirv_new_value(Translator *t, int count) {
    spirv_spend(t, count);
    return (Value){.type = stand_in_type(),
                   .parts = ARENA_ARRAY(t->arena, LLVMValueRef, count + 1),
                   .count = count};
}

static Value repeated(Translator *t, LLVMValueRef part, int count) {
    Value value = spirv_new_value(t, count);
    for (int i = 0; i < count; i++)
        value.parts[i] = part;
    return value;
}

Value spirv_value(Translator *t, uint32_t id) {
    const Object *object = spirv_find(t, id, OBJECT_VALUE);
    if (object)
        return object->value;
    object = spirv_find(t, id, OBJECT_POINTER);
    LLVMValueRef handle = object ? spirv_buffer_handle(t, object->pointer) : NULL;
    if (handle)
        return repeated(t, handle, 1);
    if (object)
        spirv_unsupported(t, "a pointer that is stored or chosen at run time");
    spirv_damaged(t, "uses %%%u, which is not a value", id);
    return repeated(t, integer(t, 0), 1);
}

static bool can_hold(Translator *t, const Type *type) {
    if (type->unsupported)
        spirv_unsupported_opcode(t, type->unsupported);
    if (type->is_unsized)
        spirv_unsupported(t, "a copy of a whole buffer");
    if (type->part_count > MAX_VALUE_PARTS)
        spirv_fail(t, DIAGNOSTIC_LIMIT, "a value of over %d scalars is copied whole",
                   MAX_VALUE_PARTS);
    return !t->failed;
}

Value spirv_zero_value(Translator *t, const Type *type) {
    if (!can_hold(t, type))
        return spirv_new_value(t, 0);
    Value value = spirv_new_value(t, type->part_count);
    value.type = type;
    for (int i = 0; i < value.count; i++)
        value.parts[i] = LLVMConstNull(spirv_part_type(type, i));
    return value;
}

uint32_t spirv_word(Translator *t, int index) {
    if (index < t->instruction->count)
        return t->instruction->operands[index];
    spirv_damaged(t, "has too few operands");
    return 0;
}

Value spirv_operand(Translator *t, int index) {
    return spirv_value(t, spirv_word(t, index));
}

static ScalarClass class_of(const Translator *t, LLVMTypeRef scalar) {
    return scalar == t->i1 ? CLASS_BOOL : is_float(scalar) ? CLASS_FLOAT : CLASS_INTEGER;
}

static bool is_of_class(const Translator *t, const Type *type, ScalarClass class) {
    return type->scalar && type->part_count > 0 && !type->has_array &&
           type->part_count <= MAX_VALUE_PARTS && class_of(t, type->scalar) == class;
}

static Value stand_in_of_class(Translator *t, ScalarClass class) {
    LLVMTypeRef scalar = class == CLASS_BOOL ? t->i1 : class == CLASS_FLOAT ? t->f32 : t->i32;
    return repeated(t, LLVMConstNull(scalar), 1);
}

Value spirv_operand_of_class(Translator *t, int index, ScalarClass class) {
    Value value = spirv_operand(t, index);
    if (is_of_class(t, value.type, class))
        return value;
    spirv_damaged(t, "has an operand of the wrong type");
    return stand_in_of_class(t, class);
}

Value spirv_operand_as(Translator *t, int index, LLVMTypeRef scalar, int count) {
    Value value = spirv_operand_of_class(t, index, class_of(t, scalar));
    if (value.count != count && value.count != 1)
        spirv_damaged(t, "has an operand of the wrong size");
    if (t->failed)
        return repeated(t, LLVMConstNull(scalar), count);
    if (value.count == count && value_scalar(value) == scalar)
        return value;
    Value result = spirv_new_value(t, count);
    for (int i = 0; i < count; i++)
        result.parts[i] = resize(t, value.parts[i % value.count], scalar, true);
    return result;
}

LLVMValueRef spirv_integer_operand(Translator *t, int index) {
    return spirv_operand_as(t, index, t->i32, 1).parts[0];
}

uint32_t spirv_constant_operand(Translator *t, int index) {
    LLVMValueRef value = spirv_integer_operand(t, index);
    if (LLVMIsAConstantInt(value))
        return (uint32_t)LLVMConstIntGetZExtValue(value);
    spirv_damaged(t, "needs a constant");
    return 0;
}

const Type *spirv_result_type(Translator *t) {
    return spirv_type(t, t->instruction->type_id);
}

Value spirv_result_of_class(Translator *t, ScalarClass class) {
    const Type *type = spirv_result_type(t);
    if (!is_of_class(t, type, class))
        spirv_damaged(t, "has a result of the wrong type");
    return t->failed ? stand_in_of_class(t, class) : spirv_zero_value(t, type);
}

// Only the parts must agree: compilers mix up signs, and structs that differ in layout alone.
bool spirv_check_value(Translator *t, Value value, const Type *type) {
    bool agrees = can_hold(t, type) && value.count == type->part_count;
    for (int i = 0; agrees && i < value.count; i++)
        agrees = LLVMTypeOf(value.parts[i]) == spirv_part_type(type, i);
    if (!agrees)
        spirv_damaged(t, "has a value of the wrong type");
    return agrees && spirv_spend(t, value.count);
}

void spirv_define(Translator *t, Value value) {
    value.type = spirv_result_type(t);
    if (spirv_check_value(t, value, value.type))
        spirv_bind(t, t->instruction->result_id, (Object){.kind = OBJECT_VALUE, .value = value});
}

void spirv_define_scalar(Translator *t, LLVMValueRef scalar) {
    spirv_define(t, repeated(t, scalar, 1));
}
