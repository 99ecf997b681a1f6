// Narrows a place to a field, an element or some components. Nothing is loaded on the way.
#include "frontend/hlsl/generate/generator.h"
#include "frontend/hlsl/layout.h"

HlslPlace hlsl_value_place(HlslValue value) {
    return (HlslPlace){HLSL_IN_VALUE, value.type, value.type, .is_read_only = true,
                       .ids = value.ids};
}

HlslPlace hlsl_memory_place(const HlslType *type, SpirvId base, SpvStorageClass storage,
                            HlslPacking packing) {
    return (HlslPlace){HLSL_IN_MEMORY,    type, type, .base = base, .storage = storage,
                       .packing = packing};
}

HlslPlace hlsl_temporary(HlslGenerator *g, const HlslType *type) {
    if (!type->count)
        return hlsl_value_place(hlsl_new_value(g, type));
    SpirvId id = hlsl_type_id(g, type, HLSL_UNPACKED);
    SpirvId variable = writer_variable(g->w, SpvStorageClassFunction, id, 0);
    // SPIR-V declares every variable at the top. This says where its life really starts.
    WRITE(g->w, SpvOpStore, variable, hlsl_undefined(g, id));
    return hlsl_memory_place(type, variable, SpvStorageClassFunction, HLSL_UNPACKED);
}

HlslPlace hlsl_copy_to_memory(HlslGenerator *g, HlslValue value) {
    HlslPlace place = hlsl_temporary(g, value.type);
    hlsl_store(g, &place, value);
    return place;
}

SpirvWords hlsl_extended(HlslGenerator *g, SpirvWords path, SpirvId index) {
    SpirvWords longer = {ARENA_ARRAY(g->arena, uint32_t, path.count + 1), path.count + 1,
                         path.count + 1};
    for (int i = 0; i < path.count; i++)
        longer.items[i] = path.items[i];
    longer.items[path.count] = index;
    return longer;
}

static HlslPlace narrowed(HlslGenerator *g, HlslPlace place, const HlslType *type) {
    place.type = place.whole = type;
    return place.binding.name && type->is_constant_buffer ? hlsl_enter_constant_buffer(g, place)
                                                          : place;
}

HlslPlace hlsl_field_place(HlslGenerator *g, HlslPlace place, int index) {
    const HlslField *fields = place.type->record->fields.items, *field = &fields[index];
    place.is_precise |= field->attributes.is_precise;
    place.bit_field = field->bit_count ? field : NULL;
    if (place.binding.name && (field->type->has_resources || field->type->is_constant_buffer)) {
        const char *outer = place.binding.name;
        place.binding.name =
            *outer ? arena_printf(g->arena, "%s.%s", outer, field->name) : field->name;
        place.binding.is_push_constant = field->attributes.is_push_constant;
    }
    while (field->first_bit)
        field--;
    if (place.kind == HLSL_IN_VALUE) {
        place.ids += field->first_component;
    } else {
        int member = 0;
        for (const HlslField *earlier = fields; earlier < field; earlier++)
            member += hlsl_is_stored(earlier, place.packing);
        place.path = hlsl_extended(g, place.path, hlsl_uint(g, member));
    }
    place = narrowed(g, place, fields[index].type);
    place.whole = field->type; // a bit field may differ in sign from the one that it shares with
    return place;
}

static HlslBinding element_binding(HlslGenerator *g, HlslBinding binding, int length,
                                   SpirvId index) {
    if (!binding.element) {
        binding.length = length;
        binding.element = index;
        return binding;
    }
    int64_t total = (int64_t)binding.length * length;
    binding.length = total < HLSL_MAX_COUNT ? (int)total : 0;
    SpirvId first =
        hlsl_operate(g, HLSL_MULTIPLY, HLSL_INT, binding.element, hlsl_small(g, HLSL_INT, length));
    binding.element = hlsl_operate(g, HLSL_ADD, HLSL_INT, first, index);
    return binding;
}

static HlslPlace array_element(HlslGenerator *g, HlslPlace place, SpirvId index) {
    const HlslType *array = place.type;
    int known = hlsl_known_index(g, index);
    if (place.kind == HLSL_IN_VALUE && (known < 0 || known >= array->length)) {
        if (!array->length)
            hlsl_fail(g, DIAGNOSTIC_ERROR, "an array without a size can't be copied");
        place = hlsl_copy_to_memory(g, (HlslValue){array, place.ids});
        place.is_read_only = true;
    }
    if (place.kind == HLSL_IN_VALUE)
        place.ids += array->count ? known * array->element->count : 0;
    else
        place.path = hlsl_extended(g, place.path, index);
    if (place.binding.name && array->has_resources)
        place.binding = element_binding(g, place.binding, array->length, index);
    return narrowed(g, place, array->element);
}

SpirvId hlsl_choose(HlslGenerator *g, HlslScalar scalar, SpirvId index, const SpirvId *ids,
                    int count) {
    int known = hlsl_known_index(g, index);
    SpirvId chosen = ids[known >= 0 && known < count ? known : 0];
    for (int i = 1; known < 0 && i < count; i++)
        if (ids[i] != chosen)
            chosen = hlsl_select(
                g, scalar, hlsl_operate(g, HLSL_EQUAL, HLSL_INT, index, hlsl_small(g, HLSL_INT, i)),
                ids[i], chosen);
    return chosen;
}

static HlslPick pick_of(HlslGenerator *g, const HlslPlace *place, int component) {
    int columns = place->whole->columns;
    return place->picks ? place->picks[component]
                        : (HlslPick){hlsl_small(g, HLSL_INT, component / columns),
                                     hlsl_small(g, HLSL_INT, component % columns)};
}

HlslPlace hlsl_swizzle_place(HlslGenerator *g, HlslPlace place, const HlslType *type,
                             const uint8_t *components) {
    HlslPick *picks = ARENA_ARRAY(g->arena, HlslPick, type->count);
    for (int i = 0; i < type->count; i++)
        picks[i] = pick_of(g, &place, components[i]);
    place.picks = picks;
    place.type = type;
    return place;
}

// The row or the column that an index picks among several. Where they are 0, 1, 2, that is itself.
static SpirvId chosen_index(HlslGenerator *g, SpirvId index, const SpirvId *choices, int count) {
    bool is_identity = hlsl_known_index(g, index) < 0 && count > 1;
    for (int i = 0; i < count; i++)
        is_identity &= hlsl_known_index(g, choices[i]) == i;
    return is_identity ? index : hlsl_choose(g, HLSL_INT, index, choices, count);
}

// A matrix's row, or a vector's component.
static HlslPlace numeric_element(HlslGenerator *g, HlslPlace place, SpirvId index) {
    bool is_matrix = place.type->kind == HLSL_MATRIX;
    int width = is_matrix ? place.type->columns : 1, count = place.type->count / width;
    HlslPick *picks = ARENA_ARRAY(g->arena, HlslPick, width);
    for (int i = 0; i < width; i++) {
        SpirvId rows[HLSL_MAX_ORDER] = {0}, columns[HLSL_MAX_ORDER] = {0};
        for (int choice = 0; choice < count; choice++) {
            HlslPick pick = pick_of(g, &place, choice * width + i);
            rows[choice] = pick.row;
            columns[choice] = pick.column;
        }
        picks[i] =
            (HlslPick){chosen_index(g, index, rows, count), chosen_index(g, index, columns, count)};
    }
    place.picks = picks;
    place.type = is_matrix ? hlsl_vector(g->arena, place.type->scalar, width)
                           : hlsl_scalar(place.type->scalar);
    return place;
}

HlslPlace hlsl_element_place(HlslGenerator *g, HlslPlace place, SpirvId index) {
    return place.type->kind == HLSL_ARRAY ? array_element(g, place, index)
                                          : numeric_element(g, place, index);
}
