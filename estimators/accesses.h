// Describes each memory instruction of the listing by what the probe saw of its addresses.
#pragma once

#include "estimators/workload.h"

typedef struct {
    Location location;
    int site; // in the profile's accesses; -1 if it has none
    Space space;
    AccessKind kind;
    int bytes;             // for one thread
    double frequency;      // runs for each wavefront
    double lanes;          // that are active in one
    double stride;         // bytes between neighbouring threads
    double lines;          // cache lines that a wavefront touches
    double ideal_lines;    // if its threads' bytes were side by side
    double channels;       // memory channels that the resident wavefronts reach at once
    double ideal_channels; // if they were spread as well as they can be
    double conflict;       // n-way, in local memory
    bool assumed;          // the pattern rests on a guessed launch or argument
} Access;

typedef ARRAY(Access) Accesses;

// `resident_groups` are those that run at once on the whole GPU.
Accesses accesses_of(Arena *arena, const Workload *work, const Gpu *gpu, double resident_groups);

// Later chips, and a host's memory controller, hash an address to choose its channel.
bool interleaves_plainly(const Gpu *gpu);
