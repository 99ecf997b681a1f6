// Sums an array, leaving one partial sum for each group.
// The group folds its values in half again and again in local memory, so fewer threads have work
// at every step, and a barrier parts one step from the next.
//
//     kanalyze samples/reduce.cl --global 16777216 --arg count=16777216

#ifndef GROUP // a power of two
#ifdef __Cedar__ // its groups have at most 128 threads
#define GROUP 128
#else
#define GROUP 256
#endif
#endif

__kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void reduce(__global float *sums, __global const float *values, uint count) {
    __local float partial[GROUP];
    uint thread = get_local_id(0);
    uint i = get_global_id(0);

    partial[thread] = i < count ? values[i] : 0.0f;
    for (uint width = GROUP / 2; width > 0; width /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (thread < width)
            partial[thread] += partial[thread + width];
    }
    if (thread == 0)
        sums[get_group_id(0)] = partial[0];
}
