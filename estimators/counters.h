// What rcprof would show, under its names and in its units. Counts of instructions are for one
// wavefront, so a divergent one counts both arms of a branch.
#pragma once

#include "estimators/occupancy.h"
#include "estimators/shares.h"

typedef struct {
    const char *name; // rcprof's
    double value;
} Counter;

typedef ARRAY(Counter) Counters;

// What the memory system does during the launch.
typedef struct {
    double l2_bytes;                              // between the first caches and L2
    double read_bytes, written_bytes;             // beyond L2
    double addressing, read_stalls, write_stalls; // shares of the time, in the memory unit
} MemoryActivity;

Counters counters_of(Arena *arena, const Workload *work, const Gpu *gpu, const Costs *costs,
                     const InstructionWeight *weights, const Occupancy *occupancy, double seconds,
                     const MemoryActivity *memory);
