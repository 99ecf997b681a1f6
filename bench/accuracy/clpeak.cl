// The work of clpeak's tests, on vectors of WIDTH values of type SCALAR.
#if defined(cl_khr_fp64)
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#if defined(cl_khr_fp16)
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)
#if WIDTH == 1
typedef SCALAR Value;
#else
typedef JOIN(SCALAR, WIDTH) Value;
#endif

typedef union {
    Value whole;
    SCALAR parts[WIDTH];
} Parts;

static SCALAR sum_of(Value value) {
    Parts split = {value};
    SCALAR sum = split.parts[0];
#pragma unroll
    for (int i = 1; i < WIDTH; i++)
        sum += split.parts[i];
    return sum;
}

#ifdef STEPS
// One chain of STEPS multiply-adds for each component, written out in runs of RUN.
#define plain(a, b, c) ((a) * (b) + (c))

kernel void chain(global SCALAR *out, int seed) {
    Parts start;
#pragma unroll
    for (int i = 0; i < WIDTH; i++)
        start.parts[i] = (SCALAR)(seed + i);
    Value odd = start.whole, even = (SCALAR)get_local_id(0);
    for (int run = 0; run < STEPS / RUN; run++) {
#pragma unroll
        for (int step = 0; step < RUN; step += 2) {
            odd = OPERATION(even, odd, even);
            even = OPERATION(odd, even, odd);
        }
    }
    out[get_global_id(0)] = sum_of(even);
}
#else
enum { LOADS = 16 };

static SCALAR add_up(global Value *in, int first, int stride) {
    Value sum = 0;
#pragma unroll
    for (int i = 0; i < LOADS; i++)
        sum += in[first + i * stride];
    return sum_of(sum);
}

// Each group reads a block of its own.
kernel void block_loads(global Value *in, global SCALAR *out) {
    int size = get_local_size(0);
    out[get_global_id(0)] = add_up(in, get_group_id(0) * size * LOADS + get_local_id(0), size);
}

kernel void spread_loads(global Value *in, global SCALAR *out) {
    out[get_global_id(0)] = add_up(in, get_global_id(0), get_global_size(0));
}
#endif
