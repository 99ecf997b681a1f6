// The atomics of OpenCL 1.x and 2.0. Each is a relaxed operation, between fences if its order asks.

#define RELAXED_ORDER memory_order_relaxed, memory_scope_device

#define OLD_UPDATE(prefix, T, name, operation)                                                     \
    BUILTIN T prefix##name(T *p, T value) {                                                        \
        return __opencl_atomic_##operation((atomic_##T *)p, value, RELAXED_ORDER);                 \
    }
#define OLD_ATOMICS(prefix, T)                                                                     \
    OLD_UPDATE(prefix, T, add, fetch_add)                                                          \
    OLD_UPDATE(prefix, T, sub, fetch_sub)                                                          \
    OLD_UPDATE(prefix, T, and, fetch_and)                                                          \
    OLD_UPDATE(prefix, T, or, fetch_or)                                                            \
    OLD_UPDATE(prefix, T, xor, fetch_xor)                                                          \
    OLD_UPDATE(prefix, T, min, fetch_min)                                                          \
    OLD_UPDATE(prefix, T, max, fetch_max)                                                          \
    OLD_UPDATE(prefix, T, xchg, exchange)                                                          \
    BUILTIN T prefix##inc(T *p) { return prefix##add(p, (T)1); }                                   \
    BUILTIN T prefix##dec(T *p) { return prefix##sub(p, (T)1); }                                   \
    BUILTIN T prefix##cmpxchg(T *p, T expected, T value) {                                         \
        __opencl_atomic_compare_exchange_strong((atomic_##T *)p, &expected, value,                 \
                                                memory_order_relaxed, RELAXED_ORDER);              \
        return expected;                                                                           \
    }
OLD_ATOMICS(atomic_, int)
OLD_ATOMICS(atomic_, uint)
OLD_ATOMICS(atom_, int)
OLD_ATOMICS(atom_, uint)
OLD_ATOMICS(atom_, long)
OLD_ATOMICS(atom_, ulong)
BUILTIN float atomic_xchg(float *p, float value) {
    return as_float(atomic_xchg((uint *)p, as_uint(value)));
}

HELPER void release(memory_order order) {
    if (order != memory_order_relaxed && order != memory_order_acquire)
        ka_fence(ALL_FENCES);
}

HELPER void acquire(memory_order order) {
    if (order != memory_order_relaxed && order != memory_order_release)
        ka_fence(ALL_FENCES);
}

#define LIST(...) __VA_ARGS__

// The forms of a function that leave out its order, or add a scope.
#define OTHER_FORMS(Result, name, parameters, arguments)                                           \
    BUILTIN Result name##_explicit(LIST parameters, memory_order order, memory_scope scope) {      \
        return name##_explicit(LIST arguments, order);                                             \
    }                                                                                              \
    BUILTIN Result name(LIST parameters) {                                                         \
        return name##_explicit(LIST arguments, memory_order_seq_cst);                              \
    }

#define ORDERED(Result, name, parameters, arguments, operation)                                    \
    BUILTIN Result name##_explicit(LIST parameters, memory_order order) {                          \
        release(order);                                                                            \
        Result result = operation;                                                                 \
        acquire(order);                                                                            \
        return result;                                                                             \
    }                                                                                              \
    OTHER_FORMS(Result, name, parameters, arguments)

#define COMPARE_EXCHANGE(name, T, U)                                                               \
    BUILTIN bool name##_explicit(T *p, T *expected, T value, memory_order order,                   \
                                 memory_order on_failure) {                                        \
        U wanted = as_##U(*expected);                                                              \
        release(order);                                                                            \
        U found = atom_cmpxchg((U *)p, wanted, as_##U(value));                                     \
        acquire(order);                                                                            \
        *expected = as_##T(found);                                                                 \
        return found == wanted;                                                                    \
    }                                                                                              \
    BUILTIN bool name##_explicit(T *p, T *expected, T value, memory_order order,                   \
                                 memory_order on_failure, memory_scope scope) {                    \
        return name##_explicit(p, expected, value, order, on_failure);                             \
    }                                                                                              \
    BUILTIN bool name(T *p, T *expected, T value) {                                                \
        return name##_explicit(p, expected, value, memory_order_seq_cst, memory_order_seq_cst);    \
    }

#define ACCESSES(T, U)                                                                             \
    BUILTIN void atomic_init(T *p, T value) { *p = value; }                                        \
    BUILTIN T atomic_load_explicit(T *p, memory_order order) {                                     \
        U bits = __opencl_atomic_load((atomic_##U *)p, RELAXED_ORDER);                             \
        acquire(order);                                                                            \
        return as_##T(bits);                                                                       \
    }                                                                                              \
    OTHER_FORMS(T, atomic_load, (T * p), (p))                                                      \
    BUILTIN void atomic_store_explicit(T *p, T value, memory_order order) {                        \
        release(order);                                                                            \
        __opencl_atomic_store((atomic_##U *)p, as_##U(value), RELAXED_ORDER);                      \
    }                                                                                              \
    OTHER_FORMS(void, atomic_store, (T * p, T value), (p, value))                                  \
    ORDERED(T, atomic_exchange, (T * p, T value), (p, value),                                      \
            as_##T(atom_xchg((U *)p, as_##U(value))))                                              \
    COMPARE_EXCHANGE(atomic_compare_exchange_strong, T, U)                                         \
    COMPARE_EXCHANGE(atomic_compare_exchange_weak, T, U)

#define UPDATE(T, name)                                                                            \
    ORDERED(T, atomic_fetch_##name, (T * p, T value), (p, value), atom_##name(p, value))
#define INTEGER_ATOMICS(T, U)                                                                      \
    ACCESSES(T, U)                                                                                 \
    UPDATE(T, add) UPDATE(T, sub) UPDATE(T, and) UPDATE(T, or) UPDATE(T, xor)                      \
    UPDATE(T, min) UPDATE(T, max)
INTEGER_ATOMICS(int, uint)
INTEGER_ATOMICS(uint, uint)
INTEGER_ATOMICS(long, ulong)
INTEGER_ATOMICS(ulong, ulong)
// An atomic_uintptr_t moves by a ptrdiff_t.
#define MOVE(T, S, name)                                                                           \
    ORDERED(T, atomic_fetch_##name, (T * p, S value), (p, value), atom_##name(p, (T)value))
MOVE(uint, int, add)
MOVE(uint, int, sub)
MOVE(ulong, long, add)
MOVE(ulong, long, sub)
ACCESSES(float, uint)
ACCESSES(double, ulong)

ORDERED(bool, atomic_flag_test_and_set, (int *flag), (flag), atom_xchg(flag, 1) != 0)
BUILTIN void atomic_flag_clear_explicit(int *flag, memory_order order) {
    atomic_store_explicit(flag, 0, order);
}
OTHER_FORMS(void, atomic_flag_clear, (int *flag), (flag))
