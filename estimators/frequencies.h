// How often each block of the listing runs, in one wavefront.
#pragma once

#include "probe/profile.h"

typedef struct {
    FlowGraph graph;
    double *mean, *lanes; // by block: its runs, and the lanes that are active in one
    double *longest;      // by block: its runs in the wavefront that has most to do
    double *trips;        // by loop
    int *block_of;        // by instruction
    Guesses guesses;      // that a listing needs
} Frequencies;

Frequencies frequencies_of(Arena *arena, const Program *program, const Profile *profile);

// The line by which --trips names one of a listing's loops.
Location listing_loop_location(const Program *program, const FlowGraph *graph, int loop);
