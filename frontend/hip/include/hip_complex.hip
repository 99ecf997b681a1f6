// <hip/hip_complex.h> and <cuComplex.h>.
#pragma once

#include <kanalyze/math.hip>
#include <kanalyze/vectors.hip>

#define __KA_COMPLEX(p, Name, T, f)                                                                \
    typedef T##2 p##Name;                                                                          \
    inline T##2 make_##p##Name(T x, T y) { return {x, y}; }                                        \
    inline T p##Creal##f(T##2 a) { return a.x; }                                                   \
    inline T p##Cimag##f(T##2 a) { return a.y; }                                                   \
    inline T p##Csqabs##f(T##2 a) { return a.x * a.x + a.y * a.y; }                                \
    inline T p##Cabs##f(T##2 a) { return sqrt(p##Csqabs##f(a)); }                                  \
    inline T##2 p##Conj##f(T##2 a) { return {a.x, -a.y}; }                                         \
    inline T##2 p##Cadd##f(T##2 a, T##2 b) { return {a.x + b.x, a.y + b.y}; }                      \
    inline T##2 p##Csub##f(T##2 a, T##2 b) { return {a.x - b.x, a.y - b.y}; }                      \
    inline T##2 p##Cmul##f(T##2 a, T##2 b) {                                                       \
        return {a.x * b.x - a.y * b.y, a.y * b.x + a.x * b.y};                                     \
    }                                                                                              \
    inline T##2 p##Cdiv##f(T##2 a, T##2 b) {                                                       \
        T##2 product = p##Cmul##f(a, p##Conj##f(b));                                               \
        return {product.x / p##Csqabs##f(b), product.y / p##Csqabs##f(b)};                         \
    }                                                                                              \
    inline T##2 p##Cfma##f(T##2 a, T##2 b, T##2 c) { return p##Cadd##f(p##Cmul##f(a, b), c); }
#define __KA_COMPLEX_TYPES(p)                                                                      \
    __KA_COMPLEX(p, FloatComplex, float, f) __KA_COMPLEX(p, DoubleComplex, double, )               \
    typedef float2 p##Complex;                                                                     \
    inline float2 make_##p##Complex(float x, float y) { return {x, y}; }                           \
    inline float2 p##ComplexDoubleToFloat(double2 a) { return make_float2(a.x, a.y); }             \
    inline double2 p##ComplexFloatToDouble(float2 a) { return make_double2(a.x, a.y); }

__KA_BEGIN_HOST_DEVICE
__KA_COMPLEX_TYPES(hip)
__KA_COMPLEX_TYPES(cu)
__KA_END_HOST_DEVICE
