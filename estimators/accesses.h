// Describes each memory instruction of the listing by what the probe saw of its addresses.
#pragma once

#include "estimators/workload.h"

typedef struct {
    Location location;
    Space space;
    AccessKind kind;
    int bytes;             // for one thread
    double frequency;      // runs for each wavefront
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

double channels_reached(const Gpu *gpu, double resident_groups, const AccessProfile *access,
                        double *ideal);
