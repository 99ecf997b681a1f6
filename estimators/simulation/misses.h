// Which of the typical group's lines miss each cache, when the groups that share the cache run side
// by side. They run in rounds, and each from one wait to the next at the same pace.
#pragma once

#include "estimators/simulation/replay.h"

typedef struct {
    const Workload *work;
    const Gpu *gpu;
    const Actions *actions;
    const TypicalGroup *typical;
    const Streams *streams;
    const GroupReplay *replay;
    int unit_groups;        // that one compute unit runs at once
    double resident_groups; // and the whole GPU
} CacheTraffic;

// By touch: the chance that it misses the first cache. Every line of one compute unit is followed.
float *first_cache_misses(Arena *arena, const CacheTraffic *traffic);

// Of an action's lines that miss the first cache.
typedef struct {
    double missed;    // the share that misses this one too
    double in_flight; // the share that hits, but must wait for another's miss
} MissRates;

// By action, for a cache that the chip shares, of `bytes` in `copies` that groups take in turn. A
// sample of its lines is followed.
MissRates *shared_cache_misses(Arena *arena, const CacheTraffic *traffic, const float *first_misses,
                               double bytes, int copies);

// By action: the lines that the whole launch asks for beyond the first cache.
double *lines_past_first_cache(Arena *arena, const CacheTraffic *traffic,
                               const float *first_misses);

// How far the group with this number lies from the typical one.
void group_distance(const CacheTraffic *traffic, int64_t number, int64_t away[3]);
