#include "isa/vliw/machine/arithmetic.h"

#include <math.h>

enum { HALF_SIGN = 0x8000, HALF_INFINITY = 0x7C00, HALF_NAN = 0x7E00, HALF_FRACTION_BITS = 10 };

uint16_t vliw_half_from_float(float value) {
    uint16_t sign = signbit(value) ? HALF_SIGN : 0;
    float magnitude = fabsf(value);
    if (isnan(value))
        return sign | HALF_NAN;
    if (magnitude >= 65520.0F)
        return sign | HALF_INFINITY;
    int exponent = magnitude < 0x1p-14F ? -14 : ilogbf(magnitude);
    // The leading one adds to the exponent field, as does a carry out of the rounding.
    int significand = (int)rintf(ldexpf(magnitude, HALF_FRACTION_BITS - exponent));
    return (uint16_t)(sign | (((exponent + 14) << HALF_FRACTION_BITS) + significand));
}

float vliw_float_from_half(uint16_t half) {
    int exponent = (half & HALF_INFINITY) >> HALF_FRACTION_BITS;
    int fraction = half & ((1 << HALF_FRACTION_BITS) - 1);
    float magnitude;
    if (exponent == 31)
        magnitude = fraction ? NAN : INFINITY;
    else if (exponent == 0)
        magnitude = ldexpf((float)fraction, -24);
    else
        magnitude = ldexpf((float)(fraction | 1 << HALF_FRACTION_BITS), exponent - 25);
    return half & HALF_SIGN ? -magnitude : magnitude;
}
