// Loads and stores of unaligned vectors and of halves, and copies by a whole group.

#define LOAD_AND_STORE(n, T)                                                                       \
    typedef T##n __attribute__((aligned(sizeof(T)))) unaligned_##T##n;                             \
    BUILTIN T##n vload##n(size_t i, const T *p) { return *(const unaligned_##T##n *)(p + i * n); } \
    BUILTIN void vstore##n(T##n v, size_t i, T *p) { *(unaligned_##T##n *)(p + i * n) = v; }

// Clang would move a vector of three as one of four.
#define LOADS_AND_STORES(T, S, U)                                                                  \
    FOR_EACH_POWER_OF_TWO(LOAD_AND_STORE, T)                                                       \
    BUILTIN T##3 vload3(size_t i, const T *p) {                                                    \
        p += i * 3;                                                                                \
        return (T##3)(p[0], p[1], p[2]);                                                           \
    }                                                                                              \
    BUILTIN void vstore3(T##3 v, size_t i, T *p) {                                                 \
        p += i * 3;                                                                                \
        p[0] = v.x, p[1] = v.y, p[2] = v.z;                                                        \
    }
FOR_EACH_TYPE(LOADS_AND_STORES)

// These hide the type `half` from the optimiser, which would narrow arithmetic to it.
float from_half(ushort bits) __asm__("llvm.convert.from.fp16.f32");
ushort nearest_half(float x) __asm__("llvm.convert.to.fp16.f32");

HELPER ushort to_half(float x) { return nearest_half(x); }
HELPER ushort to_half_rte(float x) { return nearest_half(x); }
HELPER ushort to_half_rtz(float x) {
    ushort bits = nearest_half(x);
    return bits - (__builtin_fabsf(from_half(bits)) > __builtin_fabsf(x));
}
HELPER ushort to_half_rtp(float x) {
    ushort bits = nearest_half(x);
    return bits + (from_half(bits) < x ? (bits & 0x8000 ? -1 : 1) : 0);
}
HELPER ushort to_half_rtn(float x) { return to_half_rtp(-x) ^ 0x8000; }

// An inexact result is made odd, so that rounding it again is as good as rounding once.
HELPER float to_float(double x) {
    float nearest = (float)x;
    uint truncated = as_uint(nearest) - (__builtin_fabs(nearest) > __builtin_fabs(x));
    return nearest < x || nearest > x ? as_float(truncated | 1) : nearest;
}
HELPER float to_float(float x) { return x; }

BUILTIN float vload_half(size_t i, const half *p) { return from_half(((const ushort *)p)[i]); }

#define HALF_LOADS(n, unused)                                                                      \
    HELPER float##n from_halves(ushort##n bits) {                                                  \
        float##n result;                                                                           \
        FOR_EACH_COMPONENT(k, n) result[k] = from_half(bits[k]);                                   \
        return result;                                                                             \
    }                                                                                              \
    BUILTIN float##n vload_half##n(size_t i, const half *p) {                                      \
        return from_halves(vload##n(i, (const ushort *)p));                                        \
    }                                                                                              \
    BUILTIN float##n vloada_half##n(size_t i, const half *p) {                                     \
        return from_halves(((const ushort##n *)p)[i]);                                             \
    }
FOR_EACH_WIDTH(HALF_LOADS, )

#define HALF_VECTOR_STORES(n, T, rounding)                                                         \
    HELPER ushort##n to_halves##rounding(T##n v) {                                                 \
        ushort##n bits;                                                                            \
        FOR_EACH_COMPONENT(k, n) bits[k] = to_half##rounding(to_float(v[k]));                      \
        return bits;                                                                               \
    }                                                                                              \
    BUILTIN void vstore_half##n##rounding(T##n v, size_t i, half *p) {                             \
        vstore##n(to_halves##rounding(v), i, (ushort *)p);                                         \
    }                                                                                              \
    BUILTIN void vstorea_half##n##rounding(T##n v, size_t i, half *p) {                            \
        vstore##n(to_halves##rounding(v), 0, (ushort *)((ushort##n *)p + i));                      \
    }
#define HALF_STORES(T, rounding)                                                                   \
    BUILTIN void vstore_half##rounding(T x, size_t i, half *p) {                                   \
        ((ushort *)p)[i] = to_half##rounding(to_float(x));                                         \
    }                                                                                              \
    FOR_EACH_WIDTH(HALF_VECTOR_STORES, T, rounding)
#define ALL_HALF_STORES(T)                                                                         \
    HALF_STORES(T, )                                                                               \
    HALF_STORES(T, _rte) HALF_STORES(T, _rtz) HALF_STORES(T, _rtp) HALF_STORES(T, _rtn)
ALL_HALF_STORES(float)
ALL_HALF_STORES(double)

// The threads of the group share the work at once, and waiting for it is a barrier. A stride
// applies to the side that is in global memory.
bool is_local(const void *p) __asm__("builtin.is_local");

#define COPY(n, T)                                                                                 \
    HELPER void group_copy(T##n *to, const T##n *from, int count, int to_step, int from_step) {    \
        for (int i = place_in_group(); i < count; i += threads_in_group())                         \
            to[i * to_step] = from[i * from_step];                                                 \
    }                                                                                              \
    BUILTIN event_t async_work_group_copy(T##n *to, const T##n *from, size_t count, event_t e) {   \
        group_copy(to, from, count, 1, 1);                                                         \
        return e;                                                                                  \
    }                                                                                              \
    BUILTIN event_t async_work_group_strided_copy(T##n *to, const T##n *from, size_t count,        \
                                                  size_t stride, event_t e) {                      \
        group_copy(to, from, count, is_local(to) ? 1 : stride, is_local(to) ? stride : 1);         \
        return e;                                                                                  \
    }                                                                                              \
    BUILTIN void prefetch(const T##n *p, size_t count) {}
#define COPIES(T, S, U) COPY(, T) FOR_EACH_WIDTH(COPY, T)
FOR_EACH_TYPE(COPIES)

BUILTIN void wait_group_events(int count, event_t *events) { ka_barrier(ALL_FENCES); }

BUILTIN cl_mem_fence_flags get_fence(void *p) {
    return is_local(p) ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE;
}
