// Arithmetic that takes the hardware an instruction or a few.

#define MINIMUM __builtin_elementwise_min
#define MAXIMUM __builtin_elementwise_max

#define ONE_INSTRUCTION(T, S, U)                                                                   \
    BUILTIN T fmin(T a, T b) { return MINIMUM(a, b); }                                             \
    BUILTIN T fmax(T a, T b) { return MAXIMUM(a, b); }                                             \
    BUILTIN T min(T a, T b) { return MINIMUM(a, b); }                                              \
    BUILTIN T max(T a, T b) { return MAXIMUM(a, b); }                                              \
    BUILTIN T clamp(T x, T low, T high) { return MINIMUM(MAXIMUM(x, low), high); }                 \
    BUILTIN T sqrt(T x) { return __builtin_elementwise_sqrt(x); }
FOR_EACH_FLOAT(ONE_INSTRUCTION)

// These stay vectors, since later chips multiply and add two components at once.
#define MULTIPLY_ADD(n, T)                                                                         \
    BUILTIN T##n mad(T##n a, T##n b, T##n c) { return a * b + c; }                                 \
    BUILTIN T##n fma(T##n a, T##n b, T##n c) { return __builtin_elementwise_fma(a, b, c); }
// On a chip that can't fuse, AMD's compiler rounds twice rather than emulate it.
#define UNFUSED_FMA(n, T) BUILTIN T##n unfused_fma(T##n a, T##n b, T##n c) { return a * b + c; }
FOR_EACH_WIDTH(MULTIPLY_ADD, half)
FOR_EACH_WIDTH(MULTIPLY_ADD, float)
FOR_EACH_WIDTH(UNFUSED_FMA, float)
UNFUSED_FMA(, float)
BUILTIN float fma(float a, float b, float c) { return __builtin_fmaf(a, b, c); }

BUILTIN float rsqrt(float x) { return ka_rsqrt(x); }
BUILTIN double rsqrt(double x) { return 1 / __builtin_sqrt(x); }

// From GCN on the hardware's exp2 and log2 are precise but for denormals, and AMD builds on them.
BUILTIN float amdgcn_exp(float x) { return __builtin_expf(x); }
BUILTIN float amdgcn_exp10(float x) { return __builtin_exp10f(x); }
BUILTIN float amdgcn_log(float x) { return __builtin_logf(x); }
BUILTIN float amdgcn_log10(float x) { return __builtin_log10f(x); }
BUILTIN float amdgcn_exp2(float x) {
    return __builtin_exp2f(x + (x < -126 ? 64 : 0)) * (x < -126 ? 0x1p-64f : 1);
}
BUILTIN float amdgcn_log2(float x) {
    return __builtin_log2f(x * (x < FLT_MIN ? 0x1p32f : 1)) - (x < FLT_MIN ? 32 : 0);
}

// native_ and half_ functions are the hardware's approximations. So are the plain ones under
// -cl-fast-relaxed-math, when the relaxed_ ones take their place.
#define APPROXIMATE(name, parameters, value)                                                       \
    BUILTIN float native_##name parameters { return value; }                                       \
    BUILTIN float half_##name parameters { return value; }
#define RELAXED(name, parameters, value)                                                           \
    APPROXIMATE(name, parameters, value)                                                           \
    BUILTIN float relaxed_##name parameters { return value; }

#define LOG2_10 0x1.a934f0p+1f
#define LOG10_2 0x1.344136p-2f

HELPER float power(float x, float y) { return __builtin_exp2f(y * __builtin_log2f(x)); }

APPROXIMATE(divide, (float x, float y), x / y)
APPROXIMATE(recip, (float x), 1 / x)
APPROXIMATE(rsqrt, (float x), ka_rsqrt(x))
RELAXED(sqrt, (float x), __builtin_sqrtf(x))
RELAXED(sin, (float x), __builtin_sinf(x))
RELAXED(cos, (float x), __builtin_cosf(x))
RELAXED(tan, (float x), __builtin_sinf(x) / __builtin_cosf(x))
RELAXED(exp2, (float x), __builtin_exp2f(x))
RELAXED(exp, (float x), __builtin_exp2f(x * M_LOG2E_F))
RELAXED(exp10, (float x), __builtin_exp2f(x * LOG2_10))
RELAXED(log2, (float x), __builtin_log2f(x))
RELAXED(log, (float x), __builtin_log2f(x) * M_LN2_F)
RELAXED(log10, (float x), __builtin_log2f(x) * LOG10_2)
RELAXED(powr, (float x, float y), power(x, y))

BUILTIN float relaxed_sincos(float x, private float *cosine) {
    *cosine = __builtin_cosf(x);
    return __builtin_sinf(x);
}

HELPER float signed_power(float x, float y, bool is_odd) {
    float magnitude = y == 0 ? 1 : y == 2 ? x * x : power(__builtin_fabsf(x), y);
    return is_odd ? __builtin_copysignf(magnitude, x) : magnitude;
}

BUILTIN float relaxed_pown(float x, int n) { return signed_power(x, n, n & 1); }
BUILTIN float relaxed_pow(float x, float y) {
    return signed_power(x, y, y - 2 * __builtin_floorf(y * 0.5f) == 1);
}

BUILTIN int mul24(int a, int b) { return ka_mul_i24(a, b); }
BUILTIN uint mul24(uint a, uint b) { return ka_mul_u24(a, b); }
BUILTIN int mad24(int a, int b, int c) { return (uint)ka_mul_i24(a, b) + c; }
BUILTIN uint mad24(uint a, uint b, uint c) { return ka_mul_u24(a, b) + c; }

#define INTEGER(T, S, U)                                                                           \
    BUILTIN T mul_hi(T a, T b);                                                                    \
    BUILTIN T mad_hi(T a, T b, T c) { return (U)mul_hi(a, b) + (U)c; }                             \
    BUILTIN T ctz(T x) { return __builtin_ctzg((U)x, (int)(8 * sizeof x)); }                       \
    BUILTIN T clamp(T x, T low, T high) {                                                          \
        T raised = x > low ? x : low;                                                              \
        return raised < high ? raised : high;                                                      \
    }
FOR_EACH_INTEGER(INTEGER)

#define ROTATE(T, bits)                                                                            \
    BUILTIN T rotate(T x, T by) { return __builtin_rotateleft##bits(x, by); }                      \
    BUILTIN u##T rotate(u##T x, u##T by) { return __builtin_rotateleft##bits(x, by); }
ROTATE(char, 8)
ROTATE(short, 16)
ROTATE(int, 32)
ROTATE(long, 64)
