// The four loops of the STREAM benchmark, in doubles, with one element for each thread.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#define STREAM(name, value)                                                                        \
    kernel void name(global double *restrict out, global const double *restrict x,                 \
                     global const double *restrict y) {                                            \
        size_t at = get_global_id(0);                                                              \
        out[at] = value;                                                                           \
    }

STREAM(copy, x[at])
STREAM(scale, 3 * x[at])
STREAM(add, x[at] + y[at])
STREAM(triad, x[at] + 3 * y[at])
