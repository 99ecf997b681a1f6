// The reductions and scans of hipCUB and CUB within a warp or a block. They work as the library's
// do by default: by shuffles in each warp, and through shared memory between warps.
#pragma once

#include <kanalyze/warp.hip>

namespace hipcub {
struct Sum {
    template <class T> constexpr T operator()(const T &a, const T &b) const { return a + b; }
};
struct Min {
    template <class T>
    constexpr T operator()(const T &a, const T &b) const { return b < a ? b : a; }
};
struct Max {
    template <class T>
    constexpr T operator()(const T &a, const T &b) const { return a < b ? b : a; }
};
template <class Key, class Value> struct KeyValuePair {
    Key key;
    Value value;
};
#define __KA_ARGUMENT_OF(Name, op)                                                                 \
    struct Name {                                                                                  \
        template <class Pair> constexpr Pair operator()(const Pair &a, const Pair &b) const {      \
            return b.value op a.value || (b.value == a.value && b.key < a.key) ? b : a;            \
        }                                                                                          \
    };
__KA_ARGUMENT_OF(ArgMin, <)
__KA_ARGUMENT_OF(ArgMax, >)

// The result is in the first lane. Only the first `count` lanes take part.
template <int Lanes, class T, class Operation>
__KA_DEVICE T __reduce_lanes(T value, Operation operation, int count = Lanes) {
#pragma unroll
    for (int step = 1; step < Lanes; step *= 2) {
        T other = __ka_shuffle(value, __ka_lane() ^ step);
        if (count >= Lanes || (__ka_lane() % Lanes ^ step) < count)
            value = operation(value, other);
    }
    return value;
}

template <int Lanes, class T, class Operation>
__KA_DEVICE T __scan_lanes(T value, Operation operation) {
#pragma unroll
    for (int step = 1; step < Lanes; step *= 2) {
        T before = __shfl_up(value, step, Lanes);
        if (__ka_lane() % Lanes >= step)
            value = operation(before, value);
    }
    return value;
}

template <class T, int Lanes = warpSize> struct WarpReduce {
    struct TempStorage {};
    __device__ WarpReduce(TempStorage &) {}
    __device__ T Reduce(T value, auto operation, int count = Lanes) {
        return __reduce_lanes<Lanes>(value, operation, count);
    }
    __device__ T Sum(T value, int count = Lanes) { return Reduce(value, hipcub::Sum(), count); }
};

template <class T, int Lanes = warpSize> struct WarpScan {
    struct TempStorage {};
    __device__ WarpScan(TempStorage &) {}
    __device__ void InclusiveScan(T in, T &out, auto operation) {
        out = __scan_lanes<Lanes>(in, operation);
    }
    __device__ void InclusiveSum(T in, T &out) { InclusiveScan(in, out, Sum()); }
    __device__ void ExclusiveSum(T in, T &out) {
        T before = __shfl_up(__scan_lanes<Lanes>(in, Sum()), 1, Lanes);
        out = __ka_lane() % Lanes ? before : T();
    }
};

enum BlockReduceAlgorithm { BLOCK_REDUCE_WARP_REDUCTIONS };
enum BlockScanAlgorithm { BLOCK_SCAN_WARP_SCANS };

template <class T, int X, BlockReduceAlgorithm = BLOCK_REDUCE_WARP_REDUCTIONS, int Y = 1, int Z = 1>
struct BlockReduce {
    static constexpr int THREADS = X * Y * Z, WARPS = (THREADS + warpSize - 1) / warpSize;
    struct TempStorage { alignas(T) char of_warps[WARPS][sizeof(T)]; };
    T *of_warps;

    __device__ BlockReduce(TempStorage &storage) : of_warps((T *)storage.of_warps) {}
    __device__ T Reduce(T value, auto operation, int count = THREADS) {
        int rank = Y * Z == 1 ? threadIdx.x : __ka_thread_rank(), warp = unsigned(rank) / warpSize;
        bool is_whole = count >= THREADS && THREADS % warpSize == 0;
        value = __reduce_lanes<warpSize>(value, operation,
                                         is_whole ? warpSize : count - warp * warpSize);
        if (WARPS == 1)
            return value;
        if (__ka_lane() == 0)
            of_warps[warp] = value;
        __syncthreads();
        if (rank == 0)
            for (int other = 1; other < WARPS && other * warpSize < count; other++)
                value = operation(value, of_warps[other]);
        return value;
    }
    __device__ T Sum(T value, int count = THREADS) { return Reduce(value, hipcub::Sum(), count); }
};

template <class T, int X, BlockScanAlgorithm = BLOCK_SCAN_WARP_SCANS, int Y = 1, int Z = 1>
struct BlockScan {
    static constexpr int THREADS = X * Y * Z, WARPS = (THREADS + warpSize - 1) / warpSize;
    struct TempStorage { alignas(T) char of_warps[WARPS][sizeof(T)]; };
    T *of_warps;

    __device__ BlockScan(TempStorage &storage) : of_warps((T *)storage.of_warps) {}
    __device__ void InclusiveSum(T in, T &out, T &total) { out = sum_before(in, total) + in; }
    __device__ void ExclusiveSum(T in, T &out, T &total) { out = sum_before(in, total); }
    __device__ void InclusiveSum(T in, T &out) { T total; InclusiveSum(in, out, total); }
    __device__ void ExclusiveSum(T in, T &out) { T total; ExclusiveSum(in, out, total); }

  private:
    __device__ T sum_before(T value, T &total) {
        unsigned rank = Y * Z == 1 ? threadIdx.x : __ka_thread_rank(), warp = rank / warpSize;
        value = __scan_lanes<warpSize>(value, Sum());
        if (__ka_lane() == warpSize - 1 || rank == THREADS - 1)
            of_warps[warp] = value;
        T in_warp = __shfl_up(value, 1), before = __ka_lane() ? in_warp : T();
        __syncthreads();
        total = T();
        for (int other = 0; other < WARPS; other++) {
            before = other == warp ? total + before : before;
            total = total + of_warps[other];
        }
        return before;
    }
};
} // namespace hipcub

namespace cub = hipcub;
