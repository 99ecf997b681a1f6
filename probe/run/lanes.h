// A value in every lane of a wavefront.
#pragma once

#include "support/arena.h"
#include "support/numbers.h"

#include <stdbool.h>

enum { MOST_LANES = 64 };

typedef uint64_t Lanes; // a bit for each

// NOLINTBEGIN(bugprone-macro-parentheses): `lane` is a name that it declares
#define FOR_EACH_LANE(lane, lanes)                                                                 \
    for (Lanes left_##lane = (lanes), lane = 0;                                                    \
         left_##lane && ((lane) = __builtin_ctzll(left_##lane), 1);                                \
         left_##lane &= left_##lane - 1)
// NOLINTEND(bugprone-macro-parentheses)

// For a function that loops over all the lanes: the processor's widest vectors are used.
#ifdef __x86_64__
#define LANEWISE __attribute__((target_clones("arch=x86-64-v4", "avx2", "default")))
#else
#define LANEWISE
#endif

// Integers are widened with zeros, and floats are their bits. A lane that is not known holds what
// follows from stand-ins for the data, if an address needs it.
typedef struct {
    uint64_t scalar, *lanes; // the first if it is uniform, else the second
    Lanes known;
    Lanes written;
    bool uniform;
    bool shifted; // unknown, but by one amount for all lanes, so that their differences are right
    float chance; // that an unknown truth value holds
} LaneValues;

// These two give it `lanes`, from the arena. The second fills them, if it was uniform.
void value_make_varying(Arena *arena, LaneValues *value);
void value_spread(Arena *arena, LaneValues *value);

void value_copy(Arena *arena, LaneValues *to, const LaneValues *from);

// Sets some lanes, and keeps the others that have been written.
void value_merge(Arena *arena, LaneValues *to, const LaneValues *from, Lanes lanes);

Lanes lanes_holding(const LaneValues *value, uint64_t bits); // of those where it is known

static inline uint64_t value_lane(const LaneValues *value, uint64_t lane) {
    return value->uniform ? value->scalar : value->lanes[lane];
}

static inline bool value_is_known(const LaneValues *value, Lanes lanes) {
    return !(lanes & ~value->known);
}

static inline double to_float(uint64_t bits, int width) {
    return width == 32 ? float_from_bits((uint32_t)bits) : double_from_bits(bits);
}

static inline int lane_count(Lanes lanes) {
    return __builtin_popcountll(lanes);
}

static inline int first_lane(Lanes lanes) {
    return __builtin_ctzll(lanes);
}
