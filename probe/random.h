// Seeded random numbers, so that equal input gives equal figures.
#pragma once

#include <stdint.h>

// The finaliser of SplitMix64: every bit of the result depends on every bit of both.
static inline uint64_t random_hash(uint64_t seed, uint64_t index) {
    uint64_t bits = seed + (index + 1) * 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return bits ^ bits >> 31;
}

// From 0 up to, but without, 1.
static inline double random_fraction(uint64_t bits) {
    return (double)(bits >> 11) * 0x1p-53;
}

static inline uint64_t random_next(uint64_t *state) {
    return *state = random_hash(*state, 0);
}

// A systematic sample of the numbers below some size: every `stride`th, from a random start. Each
// number is as likely to be in it as any other, and it covers the range evenly. The stride has no
// small factor, so the sample meets every remainder by a small number equally often.
typedef struct {
    uint64_t first, stride;
    int count;
} Comb;

// Of `most` numbers or a few less, and of at least one.
Comb comb_draw(uint64_t *state, uint64_t size, double most);
