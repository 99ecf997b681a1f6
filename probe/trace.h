// What the wavefronts of any one group do, block by block and address by address, under the guesses
// and the data of a Profile. The same call always gives the same trace.
#pragma once

#include "probe/profile.h"
#include "probe/run/wave_trace.h"

// Of each entry into a loop, the first trips are recorded, and their steps' weights make up for the
// rest. How many depends only on the limits and the loop, so barriers pair up.
typedef struct {
    int waves; // the group's first so many
    int trips; // at most, of a loop
    int steps; // about so many steps and accesses for a wavefront, but at least one trip of a loop
    // An index that is read from unknown data picks among so many elements, from its thread's own
    // on.
    int scatter;
} TraceLimits;

typedef struct Tracer Tracer;

// For a profile that has a slice.
Tracer *tracer_create(Arena *arena, const Profile *profile);

// One trace for each of those wavefronts. It is empty for one that has no thread of the launch.
WaveTrace *trace_group(Tracer *tracer, Arena *arena, const int64_t group[3], TraceLimits limits);
