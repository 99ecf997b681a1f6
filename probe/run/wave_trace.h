// The path of one wavefront through the slice, and where it pointed.
#pragma once

#include "probe/run/lanes.h"
#include "support/array.h"

typedef struct {
    int ir_access; // as in a Program's Instruction
    Lanes lanes;
    bool is_guessed; // stand-ins for data went into it
    // By lane. Buffers lie far apart, local memory starts at 0, and so does each thread's scratch.
    const uint64_t *addresses;
} TraceAccess;

// One run of a block.
typedef struct {
    int ir_block; // as in a Program's Block
    Lanes lanes;
    double
        weight; // the runs that it stands for: more than 1 in a loop whose later trips are left out
    int first_access, access_count;
} TraceStep;

typedef struct {
    ARRAY(TraceStep) steps;
    ARRAY(TraceAccess) accesses;
    bool is_scattered; // it read an index that `scatter` applies to
} WaveTrace;
