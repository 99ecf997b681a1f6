// Sines and cosines. GCN's of floats cost about what ROCm's do; libclc's take half as much again.
#pragma once

#include <kanalyze/math.hip>

__KA_BEGIN_HOST_DEVICE

struct __ka_angle {
    float rest; // within an eighth of a turn of zero
    int quadrant;
};

// Payne and Hanek's way: the mantissa times 224 bits of 2/pi, read from two bits above the point.
inline __ka_angle __ka_reduce_large(float x) {
    constexpr unsigned two_over_pi[] = {0xfe5163ab, 0x3c439041, 0xdb629599, 0xf534ddc0,
                                        0xfc2757d1, 0x4e441529, 0xa2f9836e};
    unsigned bits = __builtin_bit_cast(unsigned, x), mantissa = (bits & 0x7fffff) | 0x800000;
    unsigned words[8], lowest = 280 - (bits >> 23);
    uint64_t carry = 0;
#pragma unroll
    for (int i = 0; i < 7; i++) {
        carry = (carry >> 32) + uint64_t(mantissa) * two_over_pi[i];
        words[i] = carry;
    }
    words[7] = carry >> 32;
#pragma unroll
    for (int step = 4; step > 0; step /= 2)
#pragma unroll
        for (int i = 0; i + step < 8; i++) {
            unsigned kept = words[i], moved = words[i + step];
            words[i] = lowest / 32 & step ? moved : kept;
        }
    auto word = [&](int i) {
        return unsigned((uint64_t(words[i + 1]) << 32 | words[i]) >> lowest % 32);
    };
    int64_t fraction =
        int64_t(uint64_t(word(2)) << 34 | uint64_t(word(1)) << 2 | word(0) >> 30) >> 1;
    float high = fraction, low = fraction - int64_t(high);
    float error = __builtin_fmaf(high, -0x1.777a5cp-88f, low * 0x1.921fb6p-63f);
    return {__builtin_fmaf(high, 0x1.921fb6p-63f, error), int((word(2) + (1u << 29)) >> 30)};
}

// Of a number that is not negative. Cody and Waite's way has pi/2 in three parts.
inline __ka_angle __ka_reduce(float x) {
    if (x >= 0x1p17f)
        return __ka_reduce_large(x);
    float turns = __builtin_rintf(x * 0x1.45f306p-1f);
    float rest = __builtin_fmaf(turns, -0x1.921fb6p0f, x);
    rest = __builtin_fmaf(turns, 0x1.777a5cp-25f, rest);
    return {__builtin_fmaf(turns, 0x1.ee59dap-50f, rest), int(turns)};
}

// Of x and some quarter turns. `sign` has a float's sign bit, if the result is to be negated.
inline float __ka_sine(float x, int quarters, unsigned sign) {
    __ka_angle angle = __ka_reduce(__builtin_fabsf(x));
    unsigned quadrant = angle.quadrant + quarters;
    float r = angle.rest, z = r * r;
    float sine = r + r * z * (-1.6666654611e-1f + z * (8.3321608736e-3f - z * 1.9515295891e-4f));
    float cosine =
        1 + z * (-0.5f + z * (4.1666645683e-2f + z * (-1.3887316255e-3f + z * 2.4433157118e-5f)));
    unsigned bits = __builtin_bit_cast(unsigned, quadrant & 1 ? cosine : sine);
    bits ^= (quadrant << 30 ^ sign) & 0x80000000;
    return __builtin_isfinite(x) ? __builtin_bit_cast(float, bits) : NAN;
}
inline float __ka_sinf(float x) { return __ka_sine(x, 0, __builtin_bit_cast(unsigned, x)); }
inline float __ka_cosf(float x) { return __ka_sine(x, 1, 0); }

#if defined(__AMDGCN__) && !defined(__FAST_RELAXED_MATH__)
__KA_DEFINED(sin, __ka_sinf) __KA_DEFINED(cos, __ka_cosf)
inline float __ka_sincos(float x, float *cosine) { return *cosine = cos(x), sin(x); }
#else
__KA_UNARY(3, sin) __KA_UNARY(3, cos)
float __ka_sincos(float, float *) __asm__("_Z6sincosfPf");
#endif
double __ka_sincos(double, double *) __asm__("_Z6sincosdPd");

inline void sincosf(float x, float *sine, float *cosine) { *sine = __ka_sincos(x, cosine); }
inline void sincos(float x, float *sine, float *cosine) { *sine = __ka_sincos(x, cosine); }
inline void sincos(double x, double *sine, double *cosine) { *sine = __ka_sincos(x, cosine); }

__KA_END_HOST_DEVICE
