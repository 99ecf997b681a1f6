// Shuffles and votes. A warp is a wavefront, and masks have 64 bits. The forms that end in _sync
// take all the active lanes, whatever their mask says.
#pragma once

#include <kanalyze/atomics.hip>

#ifdef __AMDGCN__
__device__ int __ka_lane() __asm__("ka.wave_lane");
__device__ int __ka_shuffle_word(int word, int lane) __asm__("ka.wave_shuffle");
__device__ unsigned long long __ka_ballot(bool holds) __asm__("ka.wave_ballot");
__KA_DEVICE void __ka_sync_warp() { __builtin_amdgcn_wave_barrier(); }
#else
// TeraScale's lanes can only meet in local memory, but they move in step.
__device__ __attribute__((address_space(3))) int *__ka_group_scratch(int bytes_a_thread)
    __asm__("builtin.group_scratch");
__KA_DEVICE int __ka_lane() { return __ka_thread_rank() % warpSize; }
__KA_DEVICE void __ka_sync_warp() { __ka_fence(__KA_FENCE_LOCAL); }
__KA_DEVICE volatile int *__ka_warp_slots() {
    return (int *)__ka_group_scratch(sizeof(int)) + (__ka_thread_rank() - __ka_lane());
}
__KA_DEVICE int __ka_shuffle_word(int word, int lane) {
    __ka_sync_warp();
    __ka_warp_slots()[__ka_lane()] = word;
    __ka_sync_warp();
    return __ka_warp_slots()[lane & (warpSize - 1)];
}
__KA_DEVICE unsigned long long __ka_ballot(bool holds) {
    volatile int *halves = __ka_warp_slots();
    __ka_sync_warp();
    halves[0] = 0;
    halves[1] = 0;
    atomicOr((int *)halves + __ka_lane() / 32, int(holds) << __ka_lane() % 32);
    __ka_sync_warp();
    return uint64_t(halves[1]) << 32 | unsigned(halves[0]);
}
#endif

template <class T> __KA_DEVICE T __ka_shuffle(T value, int lane) {
    int words[(sizeof(T) + 3) / 4] = {};
    __builtin_memcpy(words, &value, sizeof value);
#pragma unroll
    for (int &word : words)
        word = __ka_shuffle_word(word, lane);
    __builtin_memcpy(&value, words, sizeof value);
    return value;
}

template <class T> __KA_DEVICE T __shfl(T value, int lane, int width = warpSize) {
    return __ka_shuffle(value, (lane & (width - 1)) + (__ka_lane() & -width));
}
template <class T> __KA_DEVICE T __shfl_up(T value, unsigned delta, int width = warpSize) {
    int self = __ka_lane(), other = self - delta;
    return __ka_shuffle(value, other < (self & -width) ? self : other);
}
template <class T> __KA_DEVICE T __shfl_down(T value, unsigned delta, int width = warpSize) {
    int self = __ka_lane();
    return __ka_shuffle(value, int((self & (width - 1)) + delta) < width ? self + delta : self);
}
template <class T> __KA_DEVICE T __shfl_xor(T value, int flips, int width = warpSize) {
    int self = __ka_lane(), other = self ^ flips;
    return __ka_shuffle(value, other < ((self + width) & -width) ? other : self);
}

__KA_DEVICE unsigned __lane_id() { return __ka_lane(); }
__KA_DEVICE unsigned long long __ballot(int holds) { return __ka_ballot(holds); }
__KA_DEVICE unsigned long long __ballot64(int holds) { return __ka_ballot(holds); }
__KA_DEVICE int __any(int holds) { return __ka_ballot(holds) != 0; }
__KA_DEVICE int __all(int holds) { return __ka_ballot(!holds) == 0; }
__KA_REPLACEABLE unsigned long long __activemask() { return __ka_ballot(true); }
__KA_REPLACEABLE uint64_t __lanemask_eq() { return 1ul << __ka_lane(); }
__KA_REPLACEABLE uint64_t __lanemask_lt() { return (1ul << __ka_lane()) - 1; }
__KA_REPLACEABLE uint64_t __lanemask_gt() { return ~1ul << __ka_lane(); }
__KA_REPLACEABLE void __syncwarp(unsigned long long = 0) { __ka_sync_warp(); }

template <class T> __KA_DEVICE unsigned long long __match_any(T value) {
    unsigned long long matches = 0;
    for (unsigned long long left = __ka_ballot(true); left;) {
        T first = __ka_shuffle(value, __builtin_ctzll(left));
        bool is_equal = first == value || (first != first && value != value);
        unsigned long long equals = __ka_ballot(is_equal);
        matches = is_equal ? equals : matches;
        left &= ~equals;
    }
    return matches;
}

#define __KA_SYNCHRONISED(name)                                                                    \
    template <class... Operands>                                                                   \
    __KA_DEVICE auto name##_sync(unsigned long long, Operands... operands) {                       \
        return name(operands...);                                                                  \
    }
__KA_SYNCHRONISED(__shfl) __KA_SYNCHRONISED(__shfl_up) __KA_SYNCHRONISED(__shfl_down)
__KA_SYNCHRONISED(__shfl_xor) __KA_SYNCHRONISED(__ballot) __KA_SYNCHRONISED(__any)
__KA_SYNCHRONISED(__all) __KA_SYNCHRONISED(__match_any)

__KA_DEVICE int __syncthreads_count(int holds) {
    __shared__ int total;
    __syncthreads();
    if (__ka_thread_rank() == 0)
        total = 0;
    __syncthreads();
    int in_warp = __builtin_popcountll(__ka_ballot(holds));
    if (__ka_lane() == 0)
        atomicAdd(&total, in_warp);
    __syncthreads();
    return total;
}
__KA_DEVICE int __syncthreads_or(int holds) { return __syncthreads_count(holds) != 0; }
__KA_DEVICE int __syncthreads_and(int holds) { return __syncthreads_count(!holds) == 0; }
