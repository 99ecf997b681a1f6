// OpenCL 2.0's functions across a work-group. They exchange values through local memory.

local void *group_scratch(int bytes_a_thread) __asm__("builtin.group_scratch");

#define SUM(a, b) ((a) + (b))

// Leaves in each thread's slot the combination of the values up to its own, and returns that of
// the slot `wanted`.
#define COLLECTIVES(T, name, combine, identity)                                                    \
    HELPER T scan_##name(T value, int wanted) {                                                    \
        local T *slots = group_scratch(sizeof(T));                                                 \
        int place = place_in_group();                                                              \
        slots[place] = value;                                                                      \
        ka_barrier(CLK_LOCAL_MEM_FENCE);                                                           \
        for (int step = 1; step < threads_in_group(); step *= 2) {                                 \
            if (place >= step)                                                                     \
                value = combine(slots[place - step], value);                                       \
            ka_barrier(CLK_LOCAL_MEM_FENCE);                                                       \
            slots[place] = value;                                                                  \
            ka_barrier(CLK_LOCAL_MEM_FENCE);                                                       \
        }                                                                                          \
        value = wanted < 0 ? (T)(identity) : slots[wanted];                                        \
        ka_barrier(CLK_LOCAL_MEM_FENCE);                                                           \
        return value;                                                                              \
    }                                                                                              \
    BUILTIN T work_group_reduce_##name(T x) { return scan_##name(x, threads_in_group() - 1); }     \
    BUILTIN T work_group_scan_inclusive_##name(T x) { return scan_##name(x, place_in_group()); }   \
    BUILTIN T work_group_scan_exclusive_##name(T x) { return scan_##name(x, place_in_group() - 1); }

#define GROUP_FUNCTIONS(T, lowest, highest)                                                        \
    COLLECTIVES(T, add, SUM, 0)                                                                    \
    COLLECTIVES(T, min, __builtin_elementwise_min, highest)                                        \
    COLLECTIVES(T, max, __builtin_elementwise_max, lowest)                                         \
    BUILTIN T work_group_broadcast(T value, size_t x, size_t y, size_t z) {                        \
        local T *slot = group_scratch(sizeof(T));                                                  \
        if (ka_local_id(0) == (int)x && ka_local_id(1) == (int)y && ka_local_id(2) == (int)z)      \
            *slot = value;                                                                         \
        ka_barrier(CLK_LOCAL_MEM_FENCE);                                                           \
        value = *slot;                                                                             \
        ka_barrier(CLK_LOCAL_MEM_FENCE);                                                           \
        return value;                                                                              \
    }                                                                                              \
    BUILTIN T work_group_broadcast(T value, size_t x, size_t y) {                                  \
        return work_group_broadcast(value, x, y, (size_t)0);                                       \
    }                                                                                              \
    BUILTIN T work_group_broadcast(T value, size_t x) {                                            \
        return work_group_broadcast(value, x, (size_t)0);                                          \
    }
GROUP_FUNCTIONS(int, INT_MIN, INT_MAX)
GROUP_FUNCTIONS(uint, 0, UINT_MAX)
GROUP_FUNCTIONS(long, LONG_MIN, LONG_MAX)
GROUP_FUNCTIONS(ulong, 0, ULONG_MAX)
GROUP_FUNCTIONS(float, -INFINITY, INFINITY)
GROUP_FUNCTIONS(double, -INFINITY, INFINITY)

BUILTIN int work_group_any(int holds) { return work_group_reduce_max(holds != 0); }
BUILTIN int work_group_all(int holds) { return work_group_reduce_min(holds != 0); }
