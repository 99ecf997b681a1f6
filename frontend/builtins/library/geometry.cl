// Lengths, directions and products of vectors.

#define DOT(T, S, U)                                                                               \
    BUILTIN T dot(T a, T b) { return a * b; }                                                      \
    BUILTIN T dot(T##2 a, T##2 b) { return a.y * b.y + a.x * b.x; }                                \
    BUILTIN T dot(T##3 a, T##3 b) { return a.z * b.z + dot(a.xy, b.xy); }                          \
    BUILTIN T dot(T##4 a, T##4 b) { return a.w * b.w + dot(a.xyz, b.xyz); }                        \
    BUILTIN T##3 cross(T##3 a, T##3 b) { return a.yzx * b.zxy - a.zxy * b.yzx; }                   \
    BUILTIN T##4 cross(T##4 a, T##4 b) { return (T##4)(cross(a.xyz, b.xyz), 0); }
FOR_EACH_FLOAT(DOT)

BUILTIN float rsqrt(float x);
BUILTIN double rsqrt(double x);

// A power of two by which to scale a vector, so that its squared length neither overflows nor
// vanishes.
HELPER float safe_scale(float squared) {
    return squared < 0x1p-100f ? 0x1p86f : squared == INFINITY ? 0x1p-66f : 1;
}
HELPER double safe_scale(double squared) {
    return squared < 0x1p-900 ? 0x1p563 : squared == INFINITY ? 0x1p-514 : 1;
}

#define EXACT(V, T)                                                                                \
    BUILTIN T length(V v) {                                                                        \
        T scale = safe_scale(dot(v, v));                                                           \
        T inverse = scale > 1 ? 1 / safe_scale((T)0) : scale < 1 ? 1 / safe_scale((T)INFINITY) : 1; \
        v *= scale;                                                                                \
        return __builtin_elementwise_sqrt(dot(v, v)) * inverse;                                    \
    }                                                                                              \
    BUILTIN T distance(V a, V b) { return length(a - b); }                                         \
    BUILTIN V normalize(V v) {                                                                     \
        v *= safe_scale(dot(v, v));                                                                \
        T squared = dot(v, v);                                                                     \
        if (squared == INFINITY) {                                                                 \
            V is_infinite = __builtin_elementwise_abs(v) == (V)INFINITY ? (V)1 : (V)0;             \
            v = __builtin_elementwise_copysign(is_infinite, v);                                    \
            squared = dot(v, v);                                                                   \
        }                                                                                          \
        return v * (squared == 0 ? 1 : rsqrt(squared));                                            \
    }

#define FAST(prefix, V)                                                                            \
    BUILTIN float prefix##length(V v) { return __builtin_sqrtf(dot(v, v)); }                       \
    BUILTIN float prefix##distance(V a, V b) { return __builtin_sqrtf(dot(a - b, a - b)); }        \
    BUILTIN V prefix##normalize(V v) {                                                             \
        float squared = dot(v, v);                                                                 \
        return v * (squared == 0 ? 1 : ka_rsqrt(squared));                                         \
    }

#define IN_FLOATS(V, F)                                                                            \
    BUILTIN half length(V v) { return fast_length(__builtin_convertvector(v, F)); }                \
    BUILTIN half distance(V a, V b) { return length(a - b); }                                      \
    BUILTIN V normalize(V v) {                                                                     \
        return __builtin_convertvector(normalize(__builtin_convertvector(v, F)), V);               \
    }

#define GEOMETRY(n)                                                                                \
    EXACT(float##n, float)                                                                         \
    EXACT(double##n, double)                                                                       \
    FAST(fast_, float##n) FAST(relaxed_, float##n) IN_FLOATS(half##n, float##n)
GEOMETRY(2)
GEOMETRY(3)
GEOMETRY(4)
