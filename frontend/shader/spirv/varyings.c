// A stage's inputs and outputs. They are ordinary variables to the shader: the inputs are filled
// before it starts, where the optimiser drops the unused, and what it wrote is exported at its end.
#include "frontend/shader/spirv/emit.h"
#include "support/numbers.h"

enum { COMPONENTS = 4, MAX_LOCATIONS = 64 };

// Where the next scalar or vector of a variable goes.
typedef struct {
    const char *name;
    int builtin; // or UNDECORATED
    int location, component;
    bool is_flat;
} Slot;

typedef struct {
    Varying varying;
    int mask;
    LLVMValueRef words[COMPONENTS];
} Export;

typedef struct {
    ARRAY(Export) exports;
    int clip_distances;
} Outputs;

static void apply_decorations(const Translator *t, uint32_t id, int member, Slot *slot) {
    int location = spirv_decoration(t->spirv, id, member, SpvDecorationLocation);
    // The second colour of dual-source blending is exported as the next target.
    int index = spirv_decoration(t->spirv, id, member, SpvDecorationIndex);
    if (location != UNDECORATED)
        slot->location = min_int(location, MAX_LOCATIONS) + (index > 0);
    slot->component = max_int(0, spirv_decoration(t->spirv, id, member, SpvDecorationComponent));
    slot->builtin = spirv_decoration(t->spirv, id, member, SpvDecorationBuiltIn);
    slot->is_flat |= spirv_is_decorated(t->spirv, id, member, SpvDecorationFlat);
}

static bool fits(Translator *t, const Slot *slot, int count) {
    if (slot->location >= MAX_LOCATIONS || slot->component > COMPONENTS - count)
        spirv_fail(t, DIAGNOSTIC_ERROR, "'%s' does not fit in the %d locations of a stage",
                   slot->name, MAX_LOCATIONS);
    return !t->failed;
}

static ValueType varying_type(const Type *type, int components) {
    Scalar scalar = is_float(type->scalar)       ? SCALAR_F32
                    : type->number == SCALAR_I32 ? SCALAR_I32
                                                 : SCALAR_U32;
    return (ValueType){scalar, components, components * (int)sizeof(uint32_t)};
}

static void unsupported_builtin(Translator *t, int builtin) {
    const char *name = spirv_enumerant(t->arena, "BuiltIn", (uint32_t)builtin);
    spirv_unsupported(t, arena_printf(t->arena, "the built-in variable %s", name));
}

static void read_varying(Translator *t, const Type *type, Slot *slot, LLVMValueRef *words) {
    if (t->kernel->stage == STAGE_COMPUTE)
        spirv_fail(t, DIAGNOSTIC_ERROR, "a compute shader can't have the input '%s'", slot->name);
    if (!fits(t, slot, type->part_count))
        return;
    bool is_flat = slot->is_flat || t->kernel->stage != STAGE_PIXEL || !is_float(type->scalar);
    for (int i = 0; i < type->part_count; i++)
        words[i] = NEUTRAL(t, INPUT, integer(t, slot->location), integer(t, slot->component + i),
                           integer(t, is_flat ? INTERPOLATE_FLAT : INTERPOLATE_SMOOTH));
    ARRAY_PUSH(t->module->arena, &t->kernel->inputs,
               (Varying){.name = slot->name,
                         .location = slot->location,
                         .type = varying_type(type, slot->component + type->part_count)});
    slot->location++;
    t->next_input_location = max_int(t->next_input_location, slot->location);
}

// The rasteriser hands these to a pixel shader as it does the user's.
static bool arrives_as_varying(int builtin) {
    return builtin == UNDECORATED || builtin == SpvBuiltInPointCoord ||
           builtin == SpvBuiltInClipDistance || builtin == SpvBuiltInCullDistance ||
           builtin == SpvBuiltInLayer || builtin == SpvBuiltInViewportIndex ||
           builtin == SpvBuiltInSampleMask || builtin == SpvBuiltInShadingRateKHR ||
           builtin == SpvBuiltInBaryCoordKHR || builtin == SpvBuiltInBaryCoordNoPerspKHR;
}

static void read_input(Translator *t, const Pointer *pointer, Slot *slot) {
    LLVMValueRef words[COMPONENTS] = {0};
    if (arrives_as_varying(slot->builtin))
        read_varying(t, pointer->type, slot, words);
    else if (!spirv_system_value(t, (SpvBuiltIn)slot->builtin, words))
        unsupported_builtin(t, slot->builtin);
    Value value = spirv_zero_value(t, pointer->type);
    for (int i = 0; i < value.count && !t->failed; i++)
        value.parts[i] = spirv_from_word(t, words[i], pointer->type->scalar);
    spirv_store(t, pointer, value);
}

// Moves the slot to where the hardware takes a built-in output: point size, layer and viewport
// share the second position export, and the clip distances fill those after it.
static OutputKind place_output(Translator *t, Outputs *outputs, Slot *slot) {
    static const struct {
        SpvBuiltIn builtin;
        OutputKind kind;
        int location, component;
    } places[] = {{SpvBuiltInPosition, OUTPUT_POSITION, 0, 0},
                  {SpvBuiltInPointSize, OUTPUT_POSITION, 1, 0},
                  {SpvBuiltInPrimitiveShadingRateKHR, OUTPUT_POSITION, 1, 1},
                  {SpvBuiltInLayer, OUTPUT_POSITION, 1, 2},
                  {SpvBuiltInViewportIndex, OUTPUT_POSITION, 1, 3},
                  {SpvBuiltInFragDepth, OUTPUT_DEPTH, 0, 0},
                  {SpvBuiltInFragStencilRefEXT, OUTPUT_DEPTH, 0, 1},
                  {SpvBuiltInSampleMask, OUTPUT_DEPTH, 0, 2}};
    if (slot->builtin == SpvBuiltInClipDistance || slot->builtin == SpvBuiltInCullDistance) {
        slot->location = 2 + outputs->clip_distances / COMPONENTS;
        slot->component = outputs->clip_distances % COMPONENTS;
        outputs->clip_distances++;
        return OUTPUT_POSITION;
    }
    for (int i = 0; i < COUNT_OF(places); i++)
        if ((int)places[i].builtin == slot->builtin) {
            slot->location = places[i].location;
            slot->component = places[i].component;
            return places[i].kind;
        }
    if (slot->builtin != UNDECORATED)
        unsupported_builtin(t, slot->builtin);
    return t->kernel->stage == STAGE_PIXEL ? OUTPUT_COLOUR : OUTPUT_VARYING;
}

static Export *export_at(Translator *t, Outputs *outputs, OutputKind kind, const Slot *slot) {
    for (int i = 0; i < outputs->exports.count; i++) {
        Export *export = &outputs->exports.items[i];
        if (export->varying.kind == kind && export->varying.location == slot->location)
            return export;
    }
    LLVMValueRef zero = LLVMConstNull(t->f32);
    ARRAY_PUSH(t->arena, &outputs->exports,
               (Export){.varying = {.name = slot->name, .kind = kind, .location = slot->location},
                        .words = {zero, zero, zero, zero}});
    return &ARRAY_LAST(&outputs->exports);
}

static void collect_output(Translator *t, const Pointer *pointer, Slot slot, Outputs *outputs) {
    const Type *type = pointer->type;
    OutputKind kind = place_output(t, outputs, &slot);
    bool is_of_pixel = kind == OUTPUT_COLOUR || kind == OUTPUT_DEPTH;
    if (t->kernel->stage != (is_of_pixel ? STAGE_PIXEL : STAGE_VERTEX))
        spirv_fail(t, DIAGNOSTIC_ERROR, "this stage can't have the output '%s'", slot.name);
    Value value = spirv_load(t, pointer);
    if (!fits(t, &slot, value.count))
        return;
    Export *export = export_at(t, outputs, kind, &slot);
    for (int i = 0; i < value.count; i++) {
        export->words[slot.component + i] =
            spirv_to_word(t, value.parts[i], t->f32, type->number == SCALAR_I16);
        export->mask |= 1 << (slot.component + i);
    }
    export->varying.type =
        varying_type(type, max_int(export->varying.type.components, slot.component + value.count));
}

static void write_output(Translator *t, const Pointer *pointer, Slot *slot, Outputs *outputs) {
    if (spirv_was_written(pointer))
        collect_output(t, pointer, *slot, outputs);
    if (slot->builtin == UNDECORATED)
        t->next_output_location = max_int(t->next_output_location, ++slot->location);
}

static const char *name_or_default(Translator *t, const char *name, const Slot *slot) {
    if (*name)
        return name;
    if (slot->builtin != UNDECORATED)
        return spirv_enumerant(t->module->arena, "BuiltIn", (uint32_t)slot->builtin);
    return arena_printf(t->module->arena, "location%d", slot->location);
}

// Visits each scalar and vector; as an input if there are no `outputs`.
static void visit(Translator *t, const Pointer *pointer, const char *name, Slot *slot,
                  Outputs *outputs) {
    const Type *type = pointer->type;
    Arena *arena = t->module->arena;
    if (type->kind != TYPE_STRUCT && type->kind != TYPE_ARRAY && type->kind != TYPE_MATRIX) {
        slot->name = name_or_default(t, name, slot);
        if (!type->has_numbers)
            spirv_damaged(t, "has an input or output that holds no numbers");
        else if (outputs)
            write_output(t, pointer, slot, outputs);
        else
            read_input(t, pointer, slot);
        return;
    }
    bool is_flat = slot->is_flat;
    for (int i = 0; i < type->length && !t->failed; i++) {
        Pointer child = spirv_pointer_child(t, pointer, i);
        const char *child_name = name;
        if (type->kind == TYPE_STRUCT) {
            slot->is_flat = is_flat;
            apply_decorations(t, type->id, i, slot);
            const char *member = spirv_user_name(t, type->id, i);
            child_name = *name && *member ? arena_printf(arena, "%s.%s", name, member) : member;
        } else if (*name) {
            child_name = arena_printf(arena, "%s[%d]", name, i);
        }
        visit(t, &child, child_name, slot, outputs);
    }
}

// Those with a location go first, so that the rest can take what is left.
static void visit_variables(Translator *t, SpvStorageClass storage, const int *next_location,
                            Outputs *outputs) {
    for (int located = 1; located >= 0; located--)
        for (int i = 0; i < t->globals.count && !t->failed; i++) {
            Variable *variable = t->globals.items[i];
            if (variable->storage != storage ||
                spirv_is_decorated(t->spirv, variable->id, NO_MEMBER, SpvDecorationLocation) !=
                    located)
                continue;
            Slot slot = {.location = *next_location};
            apply_decorations(t, variable->id, NO_MEMBER, &slot);
            Pointer pointer = spirv_pointer_to(variable);
            visit(t, &pointer, spirv_user_name(t, variable->id, NO_MEMBER), &slot, outputs);
        }
}

void spirv_read_inputs(Translator *t) {
    visit_variables(t, SpvStorageClassInput, &t->next_input_location, NULL);
}

void spirv_write_outputs(Translator *t) {
    Outputs outputs = {0};
    visit_variables(t, SpvStorageClassOutput, &t->next_output_location, &outputs);
    for (int i = 0; i < outputs.exports.count && !t->failed; i++) {
        const Export *export = &outputs.exports.items[i];
        NEUTRAL(t, OUTPUT, integer(t, export->varying.kind), integer(t, export->varying.location),
                integer(t, export->mask),
                spirv_gather(t, t->f32, export->words, COMPONENTS, COMPONENTS));
        ARRAY_PUSH(t->module->arena, &t->kernel->outputs, export->varying);
    }
}
