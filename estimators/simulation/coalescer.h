// What the address unit makes of the lanes of one access: the cache lines that it asks for, and the
// clocks that it takes to look them up.
#pragma once

#include "gpus/gpus.h"

#include <stdint.h>

enum { MOST_REQUEST_LINES = 128 }; // each of 64 lanes may straddle two

typedef struct {
    uint64_t lanes;            // a bit for each that is active
    const uint64_t *addresses; // by lane
    uint64_t offset;           // added to each
    int bytes;                 // for one lane
} LaneAddresses;

typedef struct {
    uint64_t lines[MOST_REQUEST_LINES]; // addresses over the size of a line, each once
    int line_count;
    int chunk_count;      // of CHANNEL_INTERLEAVE_BYTES, that those lie in
    double lookup_clocks; // no fewer than the instruction takes at the peak rate
} CoalescedAccess;

void coalesce(const Gpu *gpu, const LaneAddresses *access, CoalescedAccess *result);
