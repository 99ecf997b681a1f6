// The float conventions that the ALU's operations, the emulator and its image formats share.
#pragma once

#include "support/numbers.h"

#define VLIW_SIGN_BIT 0x80000000U

// A register's bits as the ALU's arithmetic sees them: a denormal is a zero of the same sign.
static inline float vliw_float(uint32_t bits) {
    return float_from_bits(bits & 0x7F800000 ? bits : bits & VLIW_SIGN_BIT);
}

// A result's bits. A denormal becomes zero, and all NaNs become one, since hosts differ in which
// they produce.
static inline uint32_t vliw_float_result(float value) {
    return value == value ? float_bits(vliw_float(float_bits(value))) : 0x7FC00000;
}

// Rounds to the nearest half, ties to even. Halves keep their denormals.
uint16_t vliw_half_from_float(float value);
float vliw_float_from_half(uint16_t half);

// 1, 2 or 4 bytes of the GPU's memory, which is little-endian.
static inline uint32_t vliw_load_bytes(const uint8_t *bytes, int count) {
    if (count == 4)
        return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 |
               (uint32_t)bytes[3] << 24;
    return count == 2 ? bytes[0] | (uint32_t)bytes[1] << 8 : bytes[0];
}

static inline void vliw_store_bytes(uint8_t *bytes, uint32_t value, int count) {
    for (int i = 0; i < count; i++)
        bytes[i] = (uint8_t)(value >> 8 * i);
}

static inline uint32_t vliw_sign_extend(uint32_t value, int bytes) {
    int unused_bits = 32 - 8 * bytes;
    return (uint32_t)((int32_t)(value << unused_bits) >> unused_bits);
}
