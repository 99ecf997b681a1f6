// cl_khr_subgroups for 32-bit values, and its shuffles for all. A sub-group is a wavefront.

int wave_size(void) __asm__("builtin.wave_size");
int ka_wave_lane(void) __asm__("ka.wave_lane");
ulong ka_wave_ballot(bool holds) __asm__("ka.wave_ballot");
int ka_wave_shuffle(int value, int lane) __asm__("ka.wave_shuffle");
int ka_wave_reduce(int operation, int scan, int bits) __asm__("ka.wave_reduce");

// From NeutralReduce and NeutralScan.
enum { ADD, MIN_SIGNED = 2, MIN_UNSIGNED, MAX_SIGNED, MAX_UNSIGNED };
enum { ADD_FLOAT = 9, MIN_FLOAT = 11, MAX_FLOAT };
enum { ALL, INCLUSIVE, EXCLUSIVE };

BUILTIN uint get_max_sub_group_size(void) { return wave_size(); }
BUILTIN uint get_sub_group_local_id(void) { return ka_wave_lane(); }
BUILTIN uint get_sub_group_id(void) { return (uint)place_in_group() / wave_size(); }
BUILTIN uint get_num_sub_groups(void) { return (threads_in_group() - 1u) / wave_size() + 1; }
BUILTIN uint get_enqueued_num_sub_groups(void) { return get_num_sub_groups(); }
BUILTIN uint get_sub_group_size(void) {
    int remaining = threads_in_group() - get_sub_group_id() * wave_size();
    return remaining < wave_size() ? remaining : wave_size();
}

BUILTIN void sub_group_barrier(cl_mem_fence_flags flags) { ka_fence(flags & ALL_FENCES); }
BUILTIN void sub_group_barrier(cl_mem_fence_flags flags, memory_scope scope) {
    sub_group_barrier(flags);
}

BUILTIN int sub_group_any(int holds) { return ka_wave_ballot(holds) != 0; }
BUILTIN int sub_group_all(int holds) { return ka_wave_ballot(!holds) == 0; }

#define ACROSS_WAVE(T, name, operation, scan)                                                      \
    BUILTIN T sub_group_##name(T x) { return as_##T(ka_wave_reduce(operation, scan, as_int(x))); }
#define SCANS(T, name, operation)                                                                  \
    ACROSS_WAVE(T, reduce_##name, operation, ALL)                                                  \
    ACROSS_WAVE(T, scan_inclusive_##name, operation, INCLUSIVE)                                    \
    ACROSS_WAVE(T, scan_exclusive_##name, operation, EXCLUSIVE)
#define SUB_GROUP_FUNCTIONS(T, sum, least, most)                                                   \
    SCANS(T, add, sum) SCANS(T, min, least) SCANS(T, max, most)
SUB_GROUP_FUNCTIONS(int, ADD, MIN_SIGNED, MAX_SIGNED)
SUB_GROUP_FUNCTIONS(uint, ADD, MIN_UNSIGNED, MAX_UNSIGNED)
SUB_GROUP_FUNCTIONS(float, ADD_FLOAT, MIN_FLOAT, MAX_FLOAT)

#define SHUFFLES(T, S, U)                                                                          \
    BUILTIN T sub_group_shuffle(T x, uint lane) {                                                  \
        ulong bits = as_##U(x);                                                                    \
        ulong high = sizeof x > 4 ? (uint)ka_wave_shuffle(bits >> 32, lane) : 0;                   \
        return as_##T((U)(high << 32 | (uint)ka_wave_shuffle(bits, lane)));                        \
    }                                                                                              \
    BUILTIN T sub_group_broadcast(T x, uint lane) { return sub_group_shuffle(x, lane); }           \
    BUILTIN T sub_group_shuffle_xor(T x, uint flips) {                                             \
        return sub_group_shuffle(x, ka_wave_lane() ^ flips);                                       \
    }                                                                                              \
    BUILTIN T sub_group_shuffle_up(T x, uint by) {                                                 \
        return sub_group_shuffle(x, ka_wave_lane() - by);                                          \
    }                                                                                              \
    BUILTIN T sub_group_shuffle_down(T x, uint by) {                                               \
        return sub_group_shuffle(x, ka_wave_lane() + by);                                          \
    }
FOR_EACH_TYPE(SHUFFLES)
