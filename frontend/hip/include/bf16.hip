// <hip/hip_bf16.h>: the upper half of a float, computed in floats.
#pragma once

#include <kanalyze/small_floats.hip>

__KA_BEGIN_HOST_DEVICE

struct __hip_bfloat16 {
    unsigned short data;

    __hip_bfloat16() = default;
    template <__ka_number T> constexpr __hip_bfloat16(T number) : data(nearest(float(number))) {}
    template <class T> requires __is_same(T, __half)
    explicit __hip_bfloat16(T other) : data(nearest(other)) {}
    constexpr operator float() const { return __builtin_bit_cast(float, unsigned(data) << 16); }
    float value() const { return *this; }
    static __hip_bfloat16 of(float value) { return value; }
    __KA_SMALL_ARITHMETIC(__hip_bfloat16)

  private:
    static constexpr unsigned short nearest(float value) {
        unsigned bits = __builtin_bit_cast(unsigned, value);
        return (value != value ? bits | 0x400000 : bits + 0x7fff + (bits >> 16 & 1)) >> 16;
    }
};

struct alignas(4) __hip_bfloat162 {
    typedef __ka_native<float, 2> Native;
    __hip_bfloat16 x, y;

    __hip_bfloat162() = default;
    __hip_bfloat162(__hip_bfloat16 low, __hip_bfloat16 high) : x(low), y(high) {}
    Native value() const { return {x.value(), y.value()}; }
    static __hip_bfloat162 of(Native value) { return {value.x, value.y}; }
    __KA_SMALL_ARITHMETIC(__hip_bfloat162)
};

__KA_SMALL_FLOAT(__hip_bfloat16, bfloat16)

__KA_END_HOST_DEVICE

typedef __hip_bfloat16 hip_bfloat16, __nv_bfloat16, nv_bfloat16;
typedef __hip_bfloat162 __nv_bfloat162, nv_bfloat162;
