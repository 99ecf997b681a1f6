// What each wavefront of one compute unit does, clock by clock.
#pragma once

#include "support/array.h"

#include <stdbool.h>

typedef enum {
    WAVE_COMPUTES,
    WAVE_WAITS_FOR_ALU,    // which other wavefronts keep busy
    WAVE_WAITS_FOR_RESULT, // of its own previous instruction
    WAVE_WAITS_FOR_MEMORY,
    WAVE_WAITS_FOR_LDS,
    WAVE_WAITS_AT_BARRIER,
    WAVE_BRANCHES, // or switches clauses, or is being started
    WAVE_STATE_COUNT,
} WaveState;

typedef struct {
    double start, end; // clocks
    WaveState state;
    int instruction; // the first that it runs, or the one that it waits for
} TimelineSpan;

// One wavefront from start to end. Those with the same slot follow each other.
typedef struct {
    int simd, slot, group, wave;
    ARRAY(TimelineSpan) spans;
} TimelineWave;

typedef struct {
    double clocks;
    int slots;
    bool shortened; // long loops show their first trips only
    ARRAY(TimelineWave) waves;
} Timeline;
