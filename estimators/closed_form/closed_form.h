// The expected time of a launch, and the traffic behind it, from closed formulas.
#pragma once

#include "estimators/accesses.h"
#include "estimators/counters.h"

// Bytes, for the whole launch.
typedef struct {
    double needed;        // from memory and to it, if the caches do all that they can
    double read, written; // likewise, as expected
    double uncached;      // the part of those two that TeraScale's caches are not allowed to save
    double scratch;       // the part that is scratch
    double crowding;      // what they seem to grow by, when they reach only some of the channels
    double past_l2_read, past_l2_written;
    double past_l1, past_l1_read;
    double requested_read;
    double transferred; // between the host and the GPU
} Traffic;

typedef struct {
    double seconds, full_quad_seconds, full_occupancy_seconds;
    const char *reason, *arithmetic;
    MemoryActivity memory;
} ExpectedTime;

Traffic traffic_of(Arena *scratch, const Workload *work, const Gpu *gpu, double resident_groups);

ExpectedTime expected_time(Arena *arena, Arena *scratch, const Workload *work, const Gpu *gpu,
                           const Costs *costs, const Occupancy *occupancy, double resident_groups,
                           Accesses accesses, const Traffic *traffic, double ceiling_seconds);
