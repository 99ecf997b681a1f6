// c = a * b, for square matrices whose size is a multiple of TILE.
// A group works out one tile of c. It copies the tiles of a and b that it needs into local memory,
// a pair at a time, so that each element is fetched once for TILE uses.
//
//     kanalyze samples/matmul.cl --global 1024,1024 --arg size=1024
//     kanalyze sweep samples/matmul.cl --global 1024,1024 --arg size=1024 --vary TILE=4,8,16

#ifndef TILE
#ifdef __Cedar__ // its groups have at most 128 threads
#define TILE 8
#else
#define TILE 16
#endif
#endif

__kernel __attribute__((reqd_work_group_size(TILE, TILE, 1)))
void matmul(__global float *c, __global const float *a, __global const float *b, uint size) {
    __local float a_tile[TILE][TILE];
    __local float b_tile[TILE][TILE];
    uint x = get_local_id(0), column = get_global_id(0);
    uint y = get_local_id(1), row = get_global_id(1);

    float sum = 0.0f;
    for (uint start = 0; start < size; start += TILE) {
        a_tile[y][x] = a[row * size + start + x];
        b_tile[y][x] = b[(start + y) * size + column];
        barrier(CLK_LOCAL_MEM_FENCE);

#pragma unroll
        for (uint k = 0; k < TILE; k++)
            sum += a_tile[y][k] * b_tile[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    c[row * size + column] = sum;
}
