#include "estimators/simulation/cache.h"

#include <math.h>

enum { WAYS = 4 }; // of the table, which remembers several times as many lines as the cache holds

// The ages, in capacities, between which the chance of a miss rises.
static const double SAFE_AGE = 0.6, LOST_AGE = 1.4;

typedef struct CachedLine {
    uint64_t key; // the line, counted from 1
    double stamp;
    int moment; // in which it entered
    short set;
    bool is_dirty;
} CachedLine;

LineCache cache_of(Arena *arena, double lines, int sets) {
    int bits = (int)fmax(4, ceil(log2(lines)));
    return (LineCache){ARENA_ARRAY(arena, CachedLine, WAYS << bits), bits, lines / sets,
                       .set_count = sets};
}

// The line's place in the table, or the one that it takes from the oldest there.
static CachedLine *find(LineCache *cache, uint64_t key) {
    CachedLine *bucket =
        &cache->lines[(key * 0x9E3779B97F4A7C15 >> (64 - cache->bucket_bits)) * WAYS];
    for (int way = 0; way < WAYS; way++)
        if (bucket[way].key == key || !bucket[way].key)
            return &bucket[way];
    CachedLine *oldest = bucket;
    for (int way = 1; way < WAYS; way++)
        if (cache->sets[bucket[way].set].entered - bucket[way].stamp >
            cache->sets[oldest->set].entered - oldest->stamp)
            oldest = &bucket[way];
    return oldest;
}

static double clamped(double share) {
    return share < 0 ? 0 : share > 1 ? 1 : share;
}

CacheOutcome cache_touch(LineCache *cache, uint64_t line, int set, bool writes, float novelty) {
    CacheSet *counts = &cache->sets[set];
    CachedLine *entry = find(cache, line + 1);
    double age =
        entry->key == line + 1 ? (counts->entered - entry->stamp) / cache->set_lines : LOST_AGE;
    double miss = clamped((age - SAFE_AGE) / (LOST_AGE - SAFE_AGE));
    // A hit on an old line moves it ahead of most others, and so ages them too.
    counts->entered += clamped(age);
    counts->first_use += miss * novelty;
    bool was_dirty = entry->is_dirty && miss < 0.5;
    CacheOutcome outcome = {(float)(writes && !was_dirty ? 1 : miss) * novelty,
                            miss == 0 && entry->moment == cache->moment};
    *entry = (CachedLine){line + 1, counts->entered, miss >= 0.5 ? cache->moment : entry->moment,
                          (short)set, writes || was_dirty};
    return outcome;
}

void cache_next_moment(LineCache *cache, float weight) {
    cache->moment++;
    while (cache->loop_count && cache->loops[cache->loop_count - 1].weight > weight) {
        int loop = --cache->loop_count;
        float outer = fmaxf(weight, loop ? cache->loops[loop - 1].weight : 1);
        for (int i = 0; i < cache->set_count; i++) {
            CacheSet *set = &cache->sets[i];
            double skipped = (set->first_use - cache->loops[loop].first_use[i]) *
                             (cache->loops[loop].weight / outer - 1);
            // More would only cost the stamps their precision.
            skipped = fmin(skipped, 2 * LOST_AGE * cache->set_lines);
            set->entered += skipped;
            set->first_use += skipped;
        }
    }
    float running = cache->loop_count ? cache->loops[cache->loop_count - 1].weight : 1;
    if (weight > running && cache->loop_count < MOST_LOOP_DEPTH) {
        cache->loops[cache->loop_count].weight = weight;
        for (int i = 0; i < cache->set_count; i++)
            cache->loops[cache->loop_count].first_use[i] = cache->sets[i].first_use;
        cache->loop_count++;
    }
}
