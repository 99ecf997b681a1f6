// The rest of the mathematical functions.
#pragma once

#include <kanalyze/math.hip>

__KA_BEGIN_HOST_DEVICE

__KA_UNARY(5, trunc) __KA_UNARY(5, round) __KA_UNARY(4, rint) __KA_UNARY(4, cbrt)
__KA_UNARY(4, exp2) __KA_UNARY(5, exp10) __KA_UNARY(5, expm1) __KA_UNARY(4, log2)
__KA_UNARY(5, log10) __KA_UNARY(5, log1p) __KA_UNARY(4, logb) __KA_UNARY(3, tan)
__KA_UNARY(4, asin) __KA_UNARY(4, acos) __KA_UNARY(4, atan) __KA_UNARY(4, sinh)
__KA_UNARY(4, cosh) __KA_UNARY(4, tanh) __KA_UNARY(5, asinh) __KA_UNARY(5, acosh)
__KA_UNARY(5, atanh) __KA_UNARY(5, sinpi) __KA_UNARY(5, cospi) __KA_UNARY(3, erf)
__KA_UNARY(4, erfc) __KA_UNARY(6, tgamma) __KA_UNARY(6, lgamma)
__KA_BINARY(5, atan2) __KA_BINARY(4, fmod) __KA_BINARY(5, hypot) __KA_BINARY(8, copysign)
__KA_BINARY(4, fdim) __KA_BINARY(9, remainder) __KA_BINARY(9, nextafter)

#define __KA_OTHERS(T, t, f)                                                                       \
    T nearbyint##f(T) __asm__("_Z4rint" #t);                                                       \
    T ldexp##f(T, int) __asm__("_Z5ldexp" #t "i");                                                 \
    T scalbn##f(T, int) __asm__("_Z5ldexp" #t "i");                                                \
    T frexp##f(T, int *) __asm__("_Z5frexp" #t "Pi");                                              \
    T modf##f(T, T *) __asm__("_Z4modf" #t "P" #t);                                                \
    T remquo##f(T, T, int *) __asm__("_Z6remquo" #t #t "Pi");                                      \
    int ilogb##f(T) __asm__("_Z5ilogb" #t);                                                        \
    inline void sincospi##f(T x, T *sine, T *cosine) { *sine = sinpi(x), *cosine = cospi(x); }     \
    inline long lrint##f(T x) { return rint(x); }                                                  \
    inline long lround##f(T x) { return round(x); }                                                \
    inline long long llrint##f(T x) { return rint(x); }                                            \
    inline long long llround##f(T x) { return round(x); }
__KA_OTHERS(float, f, f)
__KA_OTHERS(float, f, )
__KA_OTHERS(double, d, )

#define __KA_DERIVED(T, f)                                                                         \
    __KA_REPLACEABLE T rcbrt##f(T x) { return 1 / cbrt(x); }                                       \
    __KA_REPLACEABLE T rhypot##f(T x, T y) { return rsqrt(x * x + y * y); }                        \
    __KA_REPLACEABLE T norm3d##f(T x, T y, T z) { return sqrt(x * x + y * y + z * z); }            \
    __KA_REPLACEABLE T rnorm3d##f(T x, T y, T z) { return rsqrt(x * x + y * y + z * z); }          \
    __KA_REPLACEABLE T normcdf##f(T x) { return erfc(x * T(-M_SQRT1_2)) / 2; }                     \
    __KA_REPLACEABLE T nan##f(const char *) { return NAN; }
__KA_DERIVED(float, f)
__KA_DERIVED(double, )

__KA_END_HOST_DEVICE

namespace std {
using ::nearbyint, ::ldexp, ::ldexpf, ::scalbn, ::frexp, ::modf, ::remquo, ::ilogb, ::lrint,
    ::lround, ::llrint, ::llround;
}
