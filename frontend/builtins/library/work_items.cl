// Where a thread is in the launch, and barriers. A launch has fewer than 2^31 threads along each
// dimension, so the arithmetic is that of ints.

HELPER int global_id(int dimension) {
    return ka_group_id(dimension) * ka_local_size(dimension) + ka_local_id(dimension) +
           ka_global_offset(dimension);
}

// The neutral operations need a constant dimension.
#define BY_DIMENSION(name, query, beyond)                                                          \
    BUILTIN size_t name(uint d) {                                                                  \
        return (uint)(d == 0 ? query(0) : d == 1 ? query(1) : d == 2 ? query(2) : beyond);         \
    }
BY_DIMENSION(get_global_id, global_id, 0)
BY_DIMENSION(get_local_id, ka_local_id, 0)
BY_DIMENSION(get_group_id, ka_group_id, 0)
BY_DIMENSION(get_global_offset, ka_global_offset, 0)
BY_DIMENSION(get_global_size, ka_global_size, 1)
BY_DIMENSION(get_local_size, ka_local_size, 1)
BY_DIMENSION(get_enqueued_local_size, ka_local_size, 1)
BY_DIMENSION(get_num_groups, ka_group_count, 1)

BUILTIN uint get_work_dim(void) { return ka_work_dimensions(); }

BUILTIN size_t get_local_linear_id(void) { return (uint)place_in_group(); }

HELPER int from_offset(int dimension) {
    return ka_group_id(dimension) * ka_local_size(dimension) + ka_local_id(dimension);
}

BUILTIN size_t get_global_linear_id(void) {
    return (uint)((from_offset(2) * ka_global_size(1) + from_offset(1)) * ka_global_size(0) +
                  from_offset(0));
}

// Images lie in global memory.
HELPER uint fences(cl_mem_fence_flags flags) {
    return (flags & ALL_FENCES) | (flags & CLK_IMAGE_MEM_FENCE ? CLK_GLOBAL_MEM_FENCE : 0);
}

BUILTIN void barrier(cl_mem_fence_flags flags) { ka_barrier(fences(flags)); }
BUILTIN void work_group_barrier(cl_mem_fence_flags flags) { ka_barrier(fences(flags)); }
BUILTIN void work_group_barrier(cl_mem_fence_flags flags, memory_scope scope) {
    ka_barrier(fences(flags));
}

BUILTIN void mem_fence(cl_mem_fence_flags flags) { ka_fence(fences(flags)); }
BUILTIN void read_mem_fence(cl_mem_fence_flags flags) { ka_fence(fences(flags)); }
BUILTIN void write_mem_fence(cl_mem_fence_flags flags) { ka_fence(fences(flags)); }
BUILTIN void atomic_work_item_fence(cl_mem_fence_flags flags, memory_order order,
                                    memory_scope scope) {
    if (order != memory_order_relaxed)
        ka_fence(fences(flags));
}
