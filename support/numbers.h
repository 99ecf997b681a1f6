// Small arithmetic that C lacks, and floats seen as their bits.
#pragma once

#include <stdint.h>
#include <string.h>

static inline int min_int(int a, int b) {
    return a < b ? a : b;
}

static inline int max_int(int a, int b) {
    return a > b ? a : b;
}

static inline int64_t divide_up(int64_t value, int64_t divisor) {
    return (value + divisor - 1) / divisor;
}

static inline int64_t round_up(int64_t value, int64_t multiple) {
    return divide_up(value, multiple) * multiple;
}

// From 0 to `divisor` - 1, for a negative value too.
static inline int64_t floor_mod(int64_t value, int64_t divisor) {
    int64_t rest = value % divisor;
    return rest < 0 ? rest + divisor : rest;
}

// A sequence in [0, 1) that fills it evenly, however few are taken: multiples of the golden ratio.
static inline double spread_evenly(int index) {
    return (double)((uint32_t)index * UINT32_C(0x9E3779B9)) / 0x1p32;
}

static inline double share_of(double part, double whole) {
    return whole > 0 ? part / whole : 0;
}

static inline uint32_t float_bits(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline float float_from_bits(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline uint64_t double_bits(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline double double_from_bits(uint64_t bits) {
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}
