// The words that explain a packing.
#pragma once

#include "report/pack/grid.h"

typedef struct {
    const char *label;   // fits a cell
    const char *empty;   // why a slot is empty
    const char *waiting; // why an operation that was ready is not in a bundle
} WhyWords;

const WhyWords *why_words(VliwWhy why);

// "6 bundles, with 9 of 30 slots filled (30%)"
const char *grid_tally(Arena *arena, const SlotGrid *grid);

// Sentences on the lower bound, what sets it, and how near the packing comes.
const char *grid_bound_words(Arena *arena, const SlotGrid *grid);
