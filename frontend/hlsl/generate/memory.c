// Loads and stores. Only the components that are named are touched, since other threads may own
// the rest; but a thread's own vector is indexed by selects, which keeps it in registers.
#include "frontend/hlsl/generate/generator.h"
#include "frontend/hlsl/layout.h"

#include <string.h>

enum { MAX_NUMERIC_COUNT = HLSL_MAX_ORDER * HLSL_MAX_ORDER };

// `vector` and `index` go on from the place into its stored vectors, where they are not 0.
static SpirvId pointer_to(HlslGenerator *g, const HlslPlace *place, SpirvId type, SpirvId vector,
                          SpirvId index) {
    SpirvWords operands = {0};
    ARRAY_PUSH(g->arena, &operands, place->base);
    for (int i = 0; i < place->path.count; i++)
        ARRAY_PUSH(g->arena, &operands, place->path.items[i]);
    if (vector && hlsl_stored_vector_count(place->whole, place->packing) > 1)
        ARRAY_PUSH(g->arena, &operands, vector);
    if (index && hlsl_stored_vector_length(place->whole, place->packing) > 1)
        ARRAY_PUSH(g->arena, &operands, index);
    if (operands.count == 1)
        return place->base;
    return writer_define(g->w, SECTION_CODE, SpvOpAccessChain,
                         writer_pointer_type(g->w, place->storage, type), operands);
}

static HlslScalar stored_scalar(const HlslPlace *place) {
    return hlsl_stored_scalar(place->whole->scalar, place->packing);
}

static SpirvId pick_pointer(HlslGenerator *g, const HlslPlace *place, HlslPick pick) {
    bool by_rows = hlsl_stores_rows(place->whole, place->packing);
    return pointer_to(g, place, hlsl_scalar_id(g, stored_scalar(place)),
                      by_rows ? pick.row : pick.column, by_rows ? pick.column : pick.row);
}

SpirvId hlsl_scalar_pointer(HlslGenerator *g, const HlslPlace *place) {
    return pick_pointer(g, place, place->picks ? place->picks[0] : (HlslPick){0});
}

static bool is_own(const HlslPlace *place) {
    return place->storage == SpvStorageClassFunction || place->storage == SpvStorageClassPrivate;
}

// Whether each picked component can be reached by itself.
static bool reaches_picks(const HlslGenerator *g, const HlslPlace *place) {
    if (place->kind != HLSL_IN_MEMORY || place->bit_field || place->whole->count == 1)
        return false;
    for (int i = 0; is_own(place) && i < place->type->count; i++)
        if (hlsl_known_index(g, place->picks[i].row) < 0 ||
            hlsl_known_index(g, place->picks[i].column) < 0)
            return false;
    return true;
}

// The place without its picks, or else without its bit field.
static HlslPlace widened(const HlslPlace *place) {
    HlslPlace wider = *place;
    wider.type = place->picks && place->bit_field ? place->bit_field->type : place->whole;
    wider.bit_field = place->picks ? place->bit_field : NULL;
    wider.picks = NULL;
    return wider;
}

static void load_into(HlslGenerator *g, const HlslPlace *place, SpirvId *ids);
static void store_from(HlslGenerator *g, const HlslPlace *place, SpirvId *ids);

static void load_picks(HlslGenerator *g, const HlslPlace *place, SpirvId *ids) {
    const HlslType *whole = place->whole;
    HlslScalar scalar = place->type->scalar;
    if (reaches_picks(g, place)) {
        for (int i = 0; i < place->type->count; i++) {
            SpirvId pointer = pick_pointer(g, place, place->picks[i]);
            SpirvId stored =
                COMPUTE(g->w, SpvOpLoad, hlsl_scalar_id(g, stored_scalar(place)), pointer);
            ids[i] = hlsl_convert_scalar(g, stored, stored_scalar(place), scalar);
        }
        return;
    }
    SpirvId all[MAX_NUMERIC_COUNT] = {0}, column[HLSL_MAX_ORDER] = {0};
    HlslPlace wider = widened(place);
    load_into(g, &wider, all);
    for (int i = 0; i < place->type->count; i++) {
        for (int row = 0; row < whole->rows; row++)
            column[row] = hlsl_choose(g, scalar, place->picks[i].column, all + row * whole->columns,
                                      whole->columns);
        ids[i] = hlsl_choose(g, scalar, place->picks[i].row, column, whole->rows);
    }
}

static SpirvId if_picked(HlslGenerator *g, HlslScalar scalar, SpirvId index, int wanted,
                         SpirvId fresh, SpirvId old) {
    int known = hlsl_known_index(g, index);
    if (known >= 0 || fresh == old)
        return known == wanted ? fresh : old;
    return hlsl_select(
        g, scalar, hlsl_operate(g, HLSL_EQUAL, HLSL_INT, index, hlsl_small(g, HLSL_INT, wanted)),
        fresh, old);
}

static void store_picks(HlslGenerator *g, const HlslPlace *place, const SpirvId *ids) {
    const HlslType *whole = place->whole;
    HlslScalar scalar = place->type->scalar;
    if (reaches_picks(g, place)) {
        for (int i = 0; i < place->type->count; i++) {
            SpirvId stored = hlsl_convert_scalar(g, ids[i], scalar, stored_scalar(place));
            WRITE(g->w, SpvOpStore, pick_pointer(g, place, place->picks[i]), stored);
        }
        return;
    }
    SpirvId all[MAX_NUMERIC_COUNT] = {ids[0]};
    HlslPlace wider = widened(place);
    if (whole->count > 1)
        load_into(g, &wider, all);
    for (int i = 0; i < place->type->count; i++)
        for (int to = 0; to < whole->count; to++) {
            SpirvId in_row =
                if_picked(g, scalar, place->picks[i].column, to % whole->columns, ids[i], all[to]);
            all[to] =
                if_picked(g, scalar, place->picks[i].row, to / whole->columns, in_row, all[to]);
        }
    store_from(g, &wider, all);
}

static void load_bits(HlslGenerator *g, const HlslPlace *place, SpirvId *id) {
    const HlslField *field = place->bit_field;
    HlslScalar scalar = field->type->scalar;
    HlslPlace wider = widened(place);
    load_into(g, &wider, id);
    SpirvId word = hlsl_reinterpret(g, *id, wider.type->scalar, scalar);
    // An enumeration's values start at 0, whatever its type.
    bool extends = hlsl_is_signed(scalar) && !field->type->record;
    *id = COMPUTE(g->w, extends ? SpvOpBitFieldSExtract : SpvOpBitFieldUExtract,
                  hlsl_scalar_id(g, scalar), word, hlsl_uint(g, field->first_bit),
                  hlsl_uint(g, field->bit_count));
}

SpirvId hlsl_insert_bits(HlslGenerator *g, HlslScalar scalar, SpirvId word, const HlslField *field,
                         SpirvId bits) {
    bits = hlsl_reinterpret(g, bits, field->type->scalar, scalar);
    return COMPUTE(g->w, SpvOpBitFieldInsert, hlsl_scalar_id(g, scalar), word, bits,
                   hlsl_uint(g, field->first_bit), hlsl_uint(g, field->bit_count));
}

static void store_bits(HlslGenerator *g, const HlslPlace *place, SpirvId bits) {
    HlslPlace wider = widened(place);
    SpirvId word[MAX_NUMERIC_COUNT] = {0};
    load_into(g, &wider, word);
    word[0] = hlsl_insert_bits(g, wider.type->scalar, word[0], place->bit_field, bits);
    store_from(g, &wider, word);
}

static void load_numbers(HlslGenerator *g, const HlslPlace *place, SpirvId *ids) {
    const HlslType *type = place->type;
    int length = hlsl_stored_vector_length(type, place->packing);
    SpirvId vector_type = hlsl_vector_id(g, stored_scalar(place), length), parts[HLSL_MAX_ORDER];
    for (int vector = 0; vector < hlsl_stored_vector_count(type, place->packing); vector++) {
        SpirvId pointer = pointer_to(g, place, vector_type, hlsl_uint(g, vector), 0);
        hlsl_scatter(g, stored_scalar(place), COMPUTE(g->w, SpvOpLoad, vector_type, pointer), parts,
                     length);
        for (int i = 0; i < length; i++)
            ids[hlsl_stored_component(type, place->packing, vector, i)] =
                hlsl_convert_scalar(g, parts[i], stored_scalar(place), type->scalar);
    }
}

static void store_numbers(HlslGenerator *g, const HlslPlace *place, const SpirvId *ids) {
    const HlslType *type = place->type;
    SpirvId vector_type =
        hlsl_vector_id(g, stored_scalar(place), hlsl_stored_vector_length(type, place->packing));
    for (int vector = 0; vector < hlsl_stored_vector_count(type, place->packing); vector++) {
        SpirvId stored = hlsl_stored_vector(g, type, place->packing, ids, vector);
        WRITE(g->w, SpvOpStore, pointer_to(g, place, vector_type, hlsl_uint(g, vector), 0), stored);
    }
}

static SpirvId whole_pointer(HlslGenerator *g, const HlslPlace *place) {
    return pointer_to(g, place, hlsl_type_id(g, place->type, place->packing), 0, 0);
}

// In one piece, so that the translator can see a table of constants.
static void store_table(HlslGenerator *g, const HlslPlace *place, const SpirvId *ids) {
    SpirvId table = hlsl_compose(g, place->type, place->packing, ids);
    WRITE(g->w, SpvOpStore, whole_pointer(g, place), table);
}

// Loads each element or field into `ids`, or stores it from there.
static void move_children(HlslGenerator *g, const HlslPlace *place, SpirvId *ids, bool stores) {
    const HlslType *type = place->type;
    int count = type->kind == HLSL_ARRAY ? type->length : type->record->fields.count;
    for (int i = 0; i < count; i++) {
        const HlslField *field = type->kind == HLSL_STRUCT ? &type->record->fields.items[i] : NULL;
        if (field && !hlsl_is_stored(field, HLSL_UNPACKED))
            continue;
        HlslPlace child = field ? hlsl_field_place(g, *place, i)
                                : hlsl_element_place(g, *place, hlsl_small(g, HLSL_INT, i));
        child.bit_field = NULL;
        SpirvId *own = ids + (field ? field->first_component : i * child.type->count);
        if (stores)
            store_from(g, &child, own);
        else
            load_into(g, &child, own);
    }
}

static void load_into(HlslGenerator *g, const HlslPlace *place, SpirvId *ids) {
    const HlslType *type = place->type;
    if (place->picks)
        load_picks(g, place, ids);
    else if (place->bit_field)
        load_bits(g, place, ids);
    else if (place->kind != HLSL_IN_MEMORY)
        memcpy(ids, place->kind == HLSL_IN_VALUE ? place->ids : hlsl_read_texel(g, place).ids,
               sizeof *ids * (size_t)type->count);
    else if (hlsl_is_numeric(type))
        load_numbers(g, place, ids);
    else if (type->kind == HLSL_RESOURCE)
        ids[0] = place->binding.name
                     ? hlsl_bound_resource(g, place)
                     : COMPUTE(g->w, SpvOpLoad, hlsl_type_id(g, type, HLSL_UNPACKED),
                               whole_pointer(g, place));
    else if (type->count)
        move_children(g, place, ids, false);
}

static void store_from(HlslGenerator *g, const HlslPlace *place, SpirvId *ids) {
    const HlslType *type = place->type;
    if (place->is_precise)
        hlsl_mark_precise(g, (HlslValue){type, ids});
    if (place->picks)
        store_picks(g, place, ids);
    else if (place->bit_field)
        store_bits(g, place, ids[0]);
    else if (place->kind == HLSL_IN_TEXEL)
        hlsl_write_texel(g, place, (HlslValue){type, ids});
    else if (hlsl_is_numeric(type))
        store_numbers(g, place, ids);
    else if (type->kind == HLSL_RESOURCE)
        WRITE(g->w, SpvOpStore, whole_pointer(g, place), ids[0]);
    else if (type->kind == HLSL_ARRAY && is_own(place) && !type->has_resources)
        store_table(g, place, ids);
    else
        move_children(g, place, ids, true);
}

HlslValue hlsl_load(HlslGenerator *g, const HlslPlace *place) {
    if (place->kind == HLSL_IN_VALUE && !place->picks && !place->bit_field && !g->failed)
        return (HlslValue){place->type, place->ids};
    HlslValue value = hlsl_new_value(g, place->type);
    if (!g->failed)
        load_into(g, place, value.ids);
    return value;
}

void hlsl_store(HlslGenerator *g, const HlslPlace *place, HlslValue value) {
    value = hlsl_convert_value(g, value, place->type);
    if (!g->failed && place->type->count)
        store_from(g, place, value.ids);
}
