// Where data lies in a buffer, under each of the packings.
#pragma once

#include "frontend/hlsl/types.h"

// A resource, even within a struct or among a constant buffer's members, is bound by itself.
static inline bool hlsl_takes_room(const HlslType *type) {
    return type->has_data && !type->is_constant_buffer;
}

// A matrix is stored as vectors: its rows in a variable, and in a buffer as its type says.
static inline bool hlsl_stores_rows(const HlslType *type, HlslPacking packing) {
    return type->kind != HLSL_MATRIX || type->is_row_major || packing == HLSL_UNPACKED;
}

int hlsl_stored_vector_count(const HlslType *numeric, HlslPacking packing);
int hlsl_stored_vector_length(const HlslType *numeric, HlslPacking packing);

// From one stored vector to the next.
int hlsl_matrix_stride_bytes(const HlslType *matrix, HlslPacking packing);

// From one element to the next, in an array of this type.
int hlsl_stride_bytes(const HlslType *element, HlslPacking packing);

// Gives the record's next field its offsets.
void hlsl_place_field(HlslRecord *record, HlslField *field);
