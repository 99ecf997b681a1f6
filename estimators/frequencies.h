// How often each block of the listing runs, in one wavefront.
#pragma once

#include "probe/profile.h"

// A listing's loop with its trips, or its branch with the share of the wavefronts that take it.
typedef struct {
    Location location;
    double value;
    bool assumed;
} ListedChoice;

typedef struct {
    FlowGraph graph;
    double *mean, *lanes; // by block: its runs, and the lanes that are active in one
    double *longest;      // by block: its runs in the wavefront that has most to do
    double *trips;        // by loop
    int *block_of;        // by instruction
    Guesses guesses;      // that a listing needs
    ARRAY(ListedChoice) listed_loops, listed_branches; // all its loops, and what --taken names
} Frequencies;

Frequencies frequencies_of(Arena *arena, const Program *program, const Profile *profile);

// Fills in those of a program without a slice, given its graph.
void listing_frequencies(Arena *arena, const Program *program, const Profile *profile,
                         Frequencies *found);
