// A program's instructions, gathered by the place in the source that they came from.
#pragma once

#include "isa/program.h"

typedef struct {
    Location location;
    IntList instructions; // their indices
} Place;

typedef ARRAY(Place) Places;

typedef enum { BY_LINE, BY_COLUMN } PlaceGrain;

// In the order of each one's first instruction.
Places places_of(Arena *arena, const Program *program, PlaceGrain grain);
