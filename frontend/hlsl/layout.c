#include "frontend/hlsl/layout.h"

#include "support/numbers.h"

enum { REGISTER_BYTES = 16, MAX_BYTES = 1 << 30 };

static int capped(int64_t bytes) {
    return bytes < MAX_BYTES ? (int)bytes : MAX_BYTES;
}

static int scalar_bytes(const HlslType *numeric) {
    return hlsl_scalar_bits(numeric->scalar) / 8;
}

int hlsl_stored_vector_count(const HlslType *numeric, HlslPacking packing) {
    return hlsl_stores_rows(numeric, packing) ? numeric->rows : numeric->columns;
}

int hlsl_stored_vector_length(const HlslType *numeric, HlslPacking packing) {
    return hlsl_stores_rows(numeric, packing) ? numeric->columns : numeric->rows;
}

static bool is_one_vector(const HlslType *type, HlslPacking packing) {
    return hlsl_is_numeric(type) && hlsl_stored_vector_count(type, packing) == 1;
}

// Of an array's elements or a matrix's vectors, and so of whatever holds them.
static int alignment_bytes(const HlslType *type, HlslPacking packing) {
    type = hlsl_without_arrays(type);
    int least = packing == HLSL_PACK_REGISTERS || packing == HLSL_PACK_STD140 ? REGISTER_BYTES : 1;
    if (!hlsl_is_numeric(type))
        return max_int(least, type->record ? type->record->alignment_bytes[packing] : 1);
    int length = hlsl_stored_vector_length(type, packing);
    if (packing == HLSL_PACK_STD140 || packing == HLSL_PACK_STD430)
        return max_int(least, scalar_bytes(type) * (length == 3 ? 4 : length));
    return max_int(least, scalar_bytes(type));
}

int hlsl_matrix_stride_bytes(const HlslType *matrix, HlslPacking packing) {
    return (int)round_up(hlsl_stored_vector_length(matrix, packing) * scalar_bytes(matrix),
                         alignment_bytes(matrix, packing));
}

// Up to the end of the last number.
static int occupied_bytes(const HlslType *type, HlslPacking packing) {
    if (type->kind == HLSL_ARRAY)
        return capped((int64_t)max_int(0, type->length - 1) *
                          hlsl_stride_bytes(type->element, packing) +
                      occupied_bytes(type->element, packing));
    if (!hlsl_is_numeric(type))
        return type->record ? type->record->end_bytes[packing] : 0;
    return (hlsl_stored_vector_count(type, packing) - 1) * hlsl_matrix_stride_bytes(type, packing) +
           hlsl_stored_vector_length(type, packing) * scalar_bytes(type);
}

int hlsl_stride_bytes(const HlslType *element, HlslPacking packing) {
    if (element->kind == HLSL_ARRAY)
        return capped((int64_t)element->length * hlsl_stride_bytes(element->element, packing));
    return capped(round_up(occupied_bytes(element, packing), alignment_bytes(element, packing)));
}

// A vector needs only its scalars' alignment, but stays within one register if it can.
static int next_offset(int end_bytes, const HlslType *type, HlslPacking packing) {
    if (!is_one_vector(type, packing))
        return capped(round_up(end_bytes, alignment_bytes(type, packing)));
    int offset = capped(round_up(end_bytes, scalar_bytes(type)));
    bool straddles = offset % REGISTER_BYTES + occupied_bytes(type, packing) > REGISTER_BYTES;
    return straddles && packing != HLSL_PACK_TIGHT ? capped(round_up(offset, REGISTER_BYTES))
                                                   : offset;
}

void hlsl_place_field(HlslRecord *record, HlslField *field) {
    const HlslType *type = field->type;
    HlslSetting given = field->attributes.offset_bytes;
    for (HlslPacking packing = 0; packing < HLSL_PACKING_COUNT && hlsl_takes_room(type);
         packing++) {
        int *end = &record->end_bytes[packing], *alignment = &record->alignment_bytes[packing];
        int offset = given.is_given ? given.value : next_offset(*end, type, packing);
        // Only in a constant buffer of Direct3D's may a field lie in the padding of the one before.
        bool lends_padding = packing == HLSL_PACK_REGISTERS || is_one_vector(type, packing);
        int bytes =
            lends_padding ? occupied_bytes(type, packing) : hlsl_stride_bytes(type, packing);
        field->offset_bytes[packing] = offset;
        *end = max_int(*end, capped((int64_t)offset + bytes));
        *alignment = max_int(*alignment, alignment_bytes(type, packing));
    }
}
