// The arrows beside a listing, from each jump to where it lands.
#pragma once

#include "isa/program.h"

typedef struct {
    const char *at;    // beside a line of the listing
    const char *above; // beside anything that is put between it and the line before
} ArrowMargin;

// One for each of the listing's lines. All are equally wide, and empty if nothing jumps.
ArrowMargin *arrow_margins(Arena *arena, const Program *program, int line_count);
