// The types, constants and functions of the C library that device code may use, bar mathematics.
#pragma once

typedef __SIZE_TYPE__ size_t;
typedef __PTRDIFF_TYPE__ ptrdiff_t, ssize_t;
typedef __INTPTR_TYPE__ intptr_t;
typedef __UINTPTR_TYPE__ uintptr_t;
typedef signed char int8_t, int_least8_t, int_fast8_t;
typedef short int16_t, int_least16_t;
typedef int int32_t, int_least32_t;
typedef long int64_t, int_least64_t, int_fast16_t, int_fast32_t, int_fast64_t, intmax_t, clock_t;
typedef unsigned char uint8_t, uint_least8_t, uint_fast8_t, u_int8_t, u_char;
typedef unsigned short uint16_t, uint_least16_t, u_int16_t, ushort;
typedef unsigned uint32_t, uint_least32_t, u_int32_t, uint;
typedef unsigned long uint64_t, uint_least64_t, uint_fast16_t, uint_fast32_t, uint_fast64_t,
    uintmax_t, u_int64_t, ulong;
typedef struct _IO_FILE FILE;
#ifdef __HIPCC__
typedef unsigned char uchar;
#endif

#define NULL __null
#define offsetof(type, member) __builtin_offsetof(type, member)
#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define RAND_MAX 2147483647

#define CHAR_BIT 8
#define CHAR_MIN (-128)
#define CHAR_MAX 127
#define SCHAR_MIN (-128)
#define SCHAR_MAX 127
#define UCHAR_MAX 255
#define SHRT_MIN (-32768)
#define SHRT_MAX 32767
#define USHRT_MAX 65535
#define INT_MIN (-INT_MAX - 1)
#define INT_MAX 2147483647
#define UINT_MAX 4294967295U
#define LONG_MIN (-LONG_MAX - 1)
#define LONG_MAX 9223372036854775807L
#define ULONG_MAX 18446744073709551615UL
#define LLONG_MIN (-LLONG_MAX - 1)
#define LLONG_MAX 9223372036854775807LL
#define ULLONG_MAX 18446744073709551615ULL
#define INT8_MIN SCHAR_MIN
#define INT8_MAX SCHAR_MAX
#define UINT8_MAX UCHAR_MAX
#define INT16_MIN SHRT_MIN
#define INT16_MAX SHRT_MAX
#define UINT16_MAX USHRT_MAX
#define INT32_MIN INT_MIN
#define INT32_MAX INT_MAX
#define UINT32_MAX UINT_MAX
#define INT64_MIN LONG_MIN
#define INT64_MAX LONG_MAX
#define UINT64_MAX ULONG_MAX
#define SIZE_MAX __SIZE_MAX__
#define INT32_C(digits) digits
#define UINT32_C(digits) digits##U
#define INT64_C(digits) digits##L
#define UINT64_C(digits) digits##UL
#define PRId32 "d"
#define PRIu32 "u"
#define PRId64 "ld"
#define PRIu64 "lu"
#define PRIx64 "lx"

#define FLT_RADIX 2
#define FLT_MIN __FLT_MIN__
#define FLT_MAX __FLT_MAX__
#define FLT_EPSILON __FLT_EPSILON__
#define FLT_MANT_DIG __FLT_MANT_DIG__
#define FLT_MIN_EXP __FLT_MIN_EXP__
#define FLT_MAX_EXP __FLT_MAX_EXP__
#define DBL_MIN __DBL_MIN__
#define DBL_MAX __DBL_MAX__
#define DBL_EPSILON __DBL_EPSILON__
#define DBL_MANT_DIG __DBL_MANT_DIG__
#define DBL_MIN_EXP __DBL_MIN_EXP__
#define DBL_MAX_EXP __DBL_MAX_EXP__
#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")
#define HUGE_VALF __builtin_huge_valf()
#define HUGE_VAL __builtin_huge_val()
#define M_E 2.718281828459045235
#define M_LOG2E 1.442695040888963407
#define M_LOG10E 0.434294481903251828
#define M_LN2 0.693147180559945309
#define M_LN10 2.302585092994045684
#define M_PI 3.141592653589793238
#define M_PI_2 1.570796326794896619
#define M_PI_4 0.785398163397448310
#define M_1_PI 0.318309886183790672
#define M_2_PI 0.636619772367581343
#define M_2_SQRTPI 1.128379167095512574
#define M_SQRT2 1.414213562373095049
#define M_SQRT1_2 0.707106781186547524
#define CUDART_INF_F INFINITY
#define CUDART_INF HUGE_VAL
#define CUDART_NAN_F NAN
#define CUDART_PI_F 3.141592654f
#define CUDART_PI M_PI

// As in a release build, but the condition must still compile.
#define assert(...) ((void)sizeof(!(__VA_ARGS__)))

#pragma clang force_cuda_host_device begin
extern "C" int printf(const char *format, ...);
extern "C" void *malloc(size_t bytes);
extern "C" void free(void *memory);
inline void abort() { __builtin_trap(); }
inline void *memcpy(void *to, const void *from, size_t n) { return __builtin_memcpy(to, from, n); }
inline void *memset(void *to, int byte, size_t n) { return __builtin_memset(to, byte, n); }
inline void *operator new(size_t, void *place) noexcept { return place; }
#pragma clang force_cuda_host_device end
