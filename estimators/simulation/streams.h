// Where each memory instruction points, from one group to the next. Instructions that move through
// the same memory in the same way share a stream.
#pragma once

#include "estimators/simulation/actions.h"
#include "estimators/simulation/typical_group.h"

enum { NO_STREAM = -1 };

typedef enum {
    STREAM_TRACED,   // the probe gives its addresses
    STREAM_IN_ORDER, // each thread has an element of its own, beside its neighbour's
    STREAM_IMAGE,    // likewise, but every tap finds the same texel
    STREAM_SCRATCH,
} StreamKind;

typedef struct {
    StreamKind kind;
    uint64_t lowest;     // address
    double span_bytes;   // within which shifted addresses wrap round
    double needed_bytes; // that no order of execution could avoid moving; 0 if it is not known
    int region;          // of the profile, or -1
    GroupShift shift;
    double element_bytes; // unless it is traced
    bool is_written;
    // TeraScale keeps a line beyond the clause only if it knows that nothing writes the buffer, and
    // in L2 unless the kernel does write it.
    bool lasts_one_clause, skips_l2;
    bool is_spread; // over all the memory channels, wherever it points
} Stream;

typedef struct {
    ARRAY(Stream) all;
    int *of_action; // or NO_STREAM, if it reaches no memory or always finds its data in a cache
} Streams;

// `resident_groups` are those that the whole GPU runs at once.
Streams streams_of(Arena *arena, const Workload *work, const Gpu *gpu, const Actions *actions,
                   const TypicalGroup *typical, double resident_groups);
