// The mathematical functions. Most are OpenCL's built-ins, whose mangled names the plain overloads
// have anyway. A mangled name holds the name's length, which is why the macros are told it.
#pragma once

#include <kanalyze/angles.hip>

template <class T> concept __ka_integer = __is_integral(T) || __is_enum(T);

__KA_BEGIN_HOST_DEVICE

#define __KA_ALSO_FOR_INTEGERS(name)                                                               \
    template <__ka_integer T> double name(T x) { return name(double(x)); }                         \
    namespace std { using ::name, ::name##f; }
#define __KA_UNARY(length, name)                                                                   \
    float name(float), name##f(float) __asm__("_Z" #length #name "f");                             \
    double name(double);                                                                           \
    __KA_ALSO_FOR_INTEGERS(name)
#define __KA_BINARY(length, name)                                                                  \
    float name(float, float), name##f(float, float) __asm__("_Z" #length #name "ff");              \
    double name(double, double);                                                                   \
    template <__ka_number A, __ka_number B> double name(A a, B b) {                                \
        return name(double(a), double(b));                                                         \
    }                                                                                              \
    namespace std { using ::name, ::name##f; }

#define __KA_DEFINED(name, of_float)                                                               \
    inline float name(float x) { return of_float(x); }                                             \
    inline float name##f(float x) { return of_float(x); }                                          \
    double name(double);                                                                           \
    __KA_ALSO_FOR_INTEGERS(name)

// OpenCL's is the hardware's approximation. ../hip.c marks this one as correctly rounded.
__KA_DEFINED(sqrt, __builtin_sqrtf)

#if defined(__AMDGCN__) && !defined(__FAST_RELAXED_MATH__)
// The hardware's flushes a denormal.
inline float __ka_rsqrtf(float x) {
    float root = __builtin_amdgcn_rsqf(x < FLT_MIN ? x * 0x1p24f : x);
    return x < FLT_MIN ? root * 0x1p12f : root;
}
__KA_DEFINED(rsqrt, __ka_rsqrtf) __KA_DEFINED(sin, __ka_sinf) __KA_DEFINED(cos, __ka_cosf)
inline float __ka_sincos(float x, float *cosine) { return *cosine = cos(x), sin(x); }
#else
__KA_UNARY(5, rsqrt) __KA_UNARY(3, sin) __KA_UNARY(3, cos)
float __ka_sincos(float, float *) __asm__("_Z6sincosfPf");
#endif

__KA_UNARY(3, exp) __KA_UNARY(5, exp10) __KA_UNARY(3, log) __KA_UNARY(5, log10)
__KA_UNARY(4, fabs) __KA_UNARY(5, floor) __KA_UNARY(4, ceil) __KA_UNARY(5, trunc)
__KA_UNARY(5, round) __KA_UNARY(4, rint) __KA_UNARY(4, cbrt)
__KA_UNARY(4, exp2) __KA_UNARY(5, expm1) __KA_UNARY(4, log2) __KA_UNARY(5, log1p)
__KA_UNARY(4, logb) __KA_UNARY(3, tan) __KA_UNARY(4, asin)
__KA_UNARY(4, acos) __KA_UNARY(4, atan) __KA_UNARY(4, sinh) __KA_UNARY(4, cosh)
__KA_UNARY(4, tanh) __KA_UNARY(5, asinh) __KA_UNARY(5, acosh) __KA_UNARY(5, atanh)
__KA_UNARY(5, sinpi) __KA_UNARY(5, cospi) __KA_UNARY(3, erf) __KA_UNARY(4, erfc)
__KA_UNARY(6, tgamma) __KA_UNARY(6, lgamma)
__KA_BINARY(4, fmin) __KA_BINARY(4, fmax) __KA_BINARY(3, pow) __KA_BINARY(5, atan2)
__KA_BINARY(4, fmod) __KA_BINARY(5, hypot) __KA_BINARY(8, copysign) __KA_BINARY(4, fdim)
__KA_BINARY(9, remainder) __KA_BINARY(9, nextafter)

#define __KA_OTHERS(T, t, f)                                                                       \
    T fma##f(T, T, T) __asm__("_Z3fma" #t #t #t);                                                  \
    T nearbyint##f(T) __asm__("_Z4rint" #t);                                                       \
    T ldexp##f(T, int) __asm__("_Z5ldexp" #t "i");                                                 \
    T scalbn##f(T, int) __asm__("_Z5ldexp" #t "i");                                                \
    T frexp##f(T, int *) __asm__("_Z5frexp" #t "Pi");                                              \
    T modf##f(T, T *) __asm__("_Z4modf" #t "P" #t);                                                \
    T remquo##f(T, T, int *) __asm__("_Z6remquo" #t #t "Pi");                                      \
    int ilogb##f(T) __asm__("_Z5ilogb" #t);                                                        \
    inline void sincos##f(T x, T *sine, T *cosine) { *sine = __ka_sincos(x, cosine); }             \
    inline void sincospi##f(T x, T *sine, T *cosine) { *sine = sinpi(x), *cosine = cospi(x); }     \
    inline long lrint##f(T x) { return rint(x); }                                                  \
    inline long lround##f(T x) { return round(x); }                                                \
    inline long long llrint##f(T x) { return rint(x); }                                            \
    inline long long llround##f(T x) { return round(x); }
double __ka_sincos(double, double *) __asm__("_Z6sincosdPd");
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

float pow(float, int) __asm__("_Z4pownfi");
double pow(double, int) __asm__("_Z4powndi");
template <__ka_number A, __ka_number B, __ka_number C> double fma(A a, B b, C c) {
    return fma(double(a), double(b), double(c));
}
inline float fdividef(float x, float y) { return x / y; }

template <__ka_number T> constexpr bool isnan(T x) { return x != x; }
template <__ka_number T> constexpr bool isinf(T x) { return __builtin_isinf(x + 0.0f); }
template <__ka_number T> constexpr bool isfinite(T x) { return __builtin_isfinite(x + 0.0f); }
template <__ka_number T> constexpr bool isnormal(T x) { return __builtin_isnormal(x * 1.0f); }
template <__ka_number T> bool signbit(T x) { return __builtin_signbit(x * 1.0f); }
inline int isnanf(float x) { return isnan(x); }
inline int isinff(float x) { return isinf(x); }

template <__ka_number T> constexpr auto abs(T x) {
    if constexpr (__is_floating_point(T))
        return __builtin_elementwise_abs(x);
    else
        return x < 0 ? -x : +x;
}
inline long labs(long x) { return abs(x); }
inline long long llabs(long long x) { return abs(x); }

__KA_END_HOST_DEVICE

namespace std {
using ::abs, ::labs, ::llabs, ::pow, ::fma, ::fmaf, ::nearbyint, ::ldexp, ::ldexpf, ::scalbn,
    ::frexp, ::modf, ::remquo, ::ilogb, ::lrint, ::lround, ::llrint, ::llround, ::isnan, ::isinf,
    ::isfinite, ::isnormal, ::signbit;
}
