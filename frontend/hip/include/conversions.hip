// Conversions with a named rounding, and one type's bits as another's.
#pragma once

#define __KA_CONVERSION(name, From, To, mangled, parameter)                                        \
    __device__ To name##_rn(From) __asm__(mangled "_rte" parameter);                               \
    __device__ To name##_rz(From) __asm__(mangled "_rtz" parameter);                               \
    __device__ To name##_ru(From) __asm__(mangled "_rtp" parameter);                               \
    __device__ To name##_rd(From) __asm__(mangled "_rtn" parameter);
#define __KA_TO_AND_FROM_INTEGERS(T, t, to_real)                                                   \
    __KA_CONVERSION(__##T##2int, T, int, "_Z15convert_int", t)                                     \
    __KA_CONVERSION(__##T##2uint, T, unsigned, "_Z16convert_uint", t)                              \
    __KA_CONVERSION(__##T##2ll, T, long long, "_Z16convert_long", t)                               \
    __KA_CONVERSION(__##T##2ull, T, unsigned long long, "_Z17convert_ulong", t)                    \
    __KA_CONVERSION(__int2##T, int, T, to_real, "i")                                               \
    __KA_CONVERSION(__uint2##T, unsigned, T, to_real, "j")                                         \
    __KA_CONVERSION(__ll2##T, long long, T, to_real, "l")                                          \
    __KA_CONVERSION(__ull2##T, unsigned long long, T, to_real, "m")
__KA_TO_AND_FROM_INTEGERS(float, "f", "_Z17convert_float")
__KA_TO_AND_FROM_INTEGERS(double, "d", "_Z18convert_double")
__KA_CONVERSION(__double2float, double, float, "_Z17convert_float", "d")

__KA_DEVICE int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
__KA_DEVICE unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
__KA_DEVICE float __int_as_float(int x) { return __builtin_bit_cast(float, x); }
__KA_DEVICE float __uint_as_float(unsigned x) { return __builtin_bit_cast(float, x); }
__KA_DEVICE long long __double_as_longlong(double x) { return __builtin_bit_cast(long long, x); }
__KA_DEVICE double __longlong_as_double(long long x) { return __builtin_bit_cast(double, x); }
__KA_DEVICE int __double2loint(double x) { return int(__double_as_longlong(x)); }
__KA_DEVICE int __double2hiint(double x) { return int(__double_as_longlong(x) >> 32); }
__KA_DEVICE double __hiloint2double(int high, int low) {
    return __longlong_as_double(uint64_t(high) << 32 | unsigned(low));
}
