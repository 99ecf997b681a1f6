// The kernels of pagerank.py. Only that program knows the real macros, launches and graph.
#ifndef DAMPING
#define DAMPING 0.5f
#endif
#ifndef BINS
#define BINS 256
#endif

// One thread for each page, over its row of a sparse matrix. Rows differ in length, so a wavefront
// waits for its longest, and neighbouring threads read links that lie a row apart.
kernel void gather_rank(global const int *row_starts, global const int *links,
                        global const float *shares, global float *ranks, int pages) {
    int page = get_global_id(0);
    if (page >= pages)
        return;
    float sum = 0;
    for (int i = row_starts[page]; i < row_starts[page + 1]; i++)
        sum += shares[links[i]];
    ranks[page] = (1 - DAMPING) + DAMPING * sum;
}

kernel void share_rank(global const float *ranks, global const int *degrees, global float *shares) {
    int page = get_global_id(0);
    shares[page] = ranks[page] / max(degrees[page], 1);
}

// Most pages fall in the same few bins, so their atomics queue up.
kernel void count_ranks(global const float *ranks, global int *counts) {
    atomic_inc(&counts[min((int)ranks[get_global_id(0)], BINS - 1)]);
}
