// A cache that keeps the lines that were used last. Each set counts the lines that enter it, and a
// line is stamped with that count: its age says how near it has come to being evicted. A miss is a
// chance, which rises from 0 to 1 around the capacity, since real sets fill unevenly and real
// wavefronts don't keep step.
#pragma once

#include "support/arena.h"

#include <stdbool.h>
#include <stdint.h>

enum { MOST_CACHE_SETS = 16, MOST_LOOP_DEPTH = 16 };

typedef struct {
    double entered;   // lines, so far
    double first_use; // the part of those that every trip of a loop would add to
} CacheSet;

typedef struct {
    struct CachedLine *lines;
    int bucket_bits;
    double set_lines; // the capacity of each
    CacheSet sets[MOST_CACHE_SETS];
    int set_count;
    int moment; // lines that are asked for in the same one arrive together
    // The loops that are running with trips left out, and the sets as they found them.
    struct {
        float weight;
        double first_use[MOST_CACHE_SETS];
    } loops[MOST_LOOP_DEPTH];
    int loop_count;
} LineCache;

typedef struct {
    float miss;     // the chance that it is fetched, or for a write, that it is written back anew
    bool in_flight; // it hit, but on a line that is still on its way
} CacheOutcome;

LineCache cache_of(Arena *arena, double lines, int sets);

CacheOutcome cache_touch(LineCache *cache, uint64_t line, int set, bool writes, float novelty);

// Starts a moment whose touches each stand for `weight`. Where that ends a loop that was cut short,
// the lines age by what its other trips would have brought in.
void cache_next_moment(LineCache *cache, float weight);
