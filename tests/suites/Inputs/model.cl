// Kernels whose behaviour can be worked out by hand, for model.py. It finds lines by their tags.

#define WORK(x) x = mad(x, x, 0.5f), x = mad(x, x, 0.25f), x = mad(x, x, 0.5f), x = mad(x, x, 0.25f)

kernel void tile(global float *v) {
    local float cells[32][PITCH];
    int x = get_local_id(0), y = get_local_id(1);
    cells[y][x] = v[get_global_id(0)]; // @row
    barrier(CLK_LOCAL_MEM_FENCE);
    v[get_global_id(0)] = cells[x][y]; // @column
}

#define GUARDED(name, condition)                                                                   \
    kernel void name(global float *v) {                                                            \
        uint i = get_global_id(0);                                                                 \
        float x = v[i];                                                                            \
        if (condition)                                                                             \
            for (int k = 0; k < 2000; k++)                                                         \
                WORK(x);                                                                           \
        v[i] = x;                                                                                  \
    }
GUARDED(all_threads, true)
GUARDED(one_lane_in_four, i % 4 == 0)
GUARDED(one_wave_in_four, i / 64 % 4 == 0)
GUARDED(one_group_in_four, get_group_id(0) % 4 == 1)
GUARDED(first_third, i < get_global_size(0) / 3)

kernel void copy1(global const float *in, global float *out) {
    out[get_global_id(0)] = in[get_global_id(0)];
}

kernel void copy4(global const float4 *in, global float4 *out) {
    out[get_global_id(0)] = in[get_global_id(0)];
}

kernel void copy_beside_atomic(global const float *in, global float *out, int never) {
    if (never == 7)
        atomic_inc((global int *)out);
    out[get_global_id(0)] = in[get_global_id(0)];
}

kernel void own_runs(global const int *in, global int *out) {
    int first = get_global_id(0) * 4096;
    for (int k = 0; k < 4096; k++)
        out[first + k] = in[first + k];
}

kernel void strided(global const float *restrict in, global float *out, int step) {
    out[get_global_id(0)] = in[get_global_id(0) * step]; // @strided
}

kernel void gather(global const float *in, global const int *where, global float *out) {
    int at = where[get_global_id(0)];
    out[get_global_id(0)] = in[at]; // @gather
}

kernel void stencil(global const float *restrict in, global float *out, int width, int height) {
    int x = get_global_id(0), y = get_global_id(1), i = y * width + x;
    if (x > 0 && y > 0 && x < width - 1 && y < height - 1)
        out[i] = in[i - 1] + in[i + 1] + in[i - width] + in[i + width] + in[i];
}

kernel void shared_table(global const float *restrict table, global float *out, int n) {
    float sum = 0;
    for (int k = 0; k < n; k++)
        sum += table[(k * 64 + get_local_id(0)) % 1024];
    out[get_global_id(0)] = sum;
}

kernel void quarters(global float *v, int count) {
    int i = get_global_id(0) * 4;
    if (i < count)
        v[i] = 0;
}

kernel void counted(global float *v, long n) {
    float x = v[get_global_id(0)];
    for (long k = 0; k < n; k++) // @counted
        WORK(x);
    v[get_global_id(0)] = x;
}

kernel void triangle(global float *v, int n) {
    float x = v[get_global_id(0)];
    for (int row = 0; row < n; row++)   // @outer
        for (int k = 0; k <= row; k++) // @inner
            WORK(x);
    v[get_global_id(0)] = x;
}

kernel void every_fourth_trip(global float *v, int n) {
    for (int k = 0; k < n; k++)
        if (k % 4 == 3)
            atomic_inc((global int *)v);
}

kernel void endless(global float *v, uint odd) {
    for (uint k = odd; k != 0; k = k * 3 + 2) // @endless
        v[k % 8] += 1;
}

kernel void until_small(global float *v) {
    float x = v[get_global_id(0)];
    while (x > 1) // @until
        x = native_sqrt(x) - 0.125f;
    v[get_global_id(0)] = x;
}

kernel void search(global const float *keys, global int *out, float key) {
    int k = 0;
    for (; k < 500; k++) // @search
        if (keys[k] > key + get_global_id(0))
            break;
    out[get_global_id(0)] = k;
}

kernel void by_data(global float *v, global float *out) {
    float x = v[get_global_id(0)];
    if (x > 0.5f) { // @by_data
        for (int k = 0; k < 2000; k++)
            WORK(x);
        out[get_global_id(0)] = x;
    }
}

kernel void by_equality(global const int *v, global int *out) {
    if (v[get_global_id(0)] == -1)
        out[get_global_id(0)] = 1;
}

kernel void one_chain(global float *v) {
    float x = v[get_global_id(0)];
    for (int k = 0; k < 500; k++)
        WORK(x), WORK(x), WORK(x), WORK(x), WORK(x), WORK(x), WORK(x), WORK(x);
    v[get_global_id(0)] = x;
}

kernel void hosted(global float *v, local float *buffer) {
    buffer[get_local_id(0)] = v[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    v[get_global_id(0)] = buffer[get_local_id(0) ^ 1];
}

kernel void empty(void) {}

kernel void first_thread_alone(global float *v, int n) {
    if (get_global_id(0) == 0) {
        float x = v[0];
        for (int k = 0; k < n; k++)
            WORK(x);
        v[0] = x;
    }
}

kernel void swaps(global float *v, int size) {
    for (int k = 0; k < 4096; k++)
        v[k % size * get_global_size(0) + get_global_id(0)] += 1;
}

kernel void planes(global float *v, int side) {
    v[(get_global_id(2) * side + get_global_id(1)) * side + get_global_id(0)] = 0;
}

kernel void tally(global const uchar *values, global int *bins, global int *places) {
    places[get_global_id(0)] = atomic_inc(&bins[values[get_global_id(0)]]);
}

kernel void unrolled(global float *v, int n, global int *counts) {
    float x = v[get_global_id(0)];
    for (int k = 0; k < 1024; k++) // @unasked
        x = mad(x, x, 0.5f);
#pragma unroll 4
    for (int k = 0; k < n; k++) // @asked
        x = mad(x, x, 0.25f);
#pragma unroll 4
    for (int k = 0; k < counts[0]; k++) // @asked_by_data
        x = mad(x, x, 0.125f);
    v[get_global_id(0)] = x;
}

kernel void leaves_early(global float *v) {
    float x = v[get_global_id(0)];
    if (x > 0) { // @leaves
        return;
    }
    for (int k = 0; k < 2000; k++)
        WORK(x);
    v[get_global_id(0)] = x;
}

kernel void skips_trips(global float *v) {
    float sum = 0;
    for (int trip = 0; trip < 50; trip++) {
        float x = v[get_global_id(0) + 64 * trip];
        if (x > 0) // @skips
            continue;
        for (int k = 0; k < 2000; k++)
            WORK(x);
        sum += x;
    }
    v[get_global_id(0)] = sum;
}

kernel void by_cases(global const int *kinds, global float *v) {
    switch (kinds[get_global_id(0)]) { // @cases
    case 1:
        v[0] = 1;
        break;
    case 4:
        atomic_inc((global int *)v);
        break;
    case 9:
        v[1] += 2;
    }
}
