// A 15 × 15 convolution of a 4096 × 4096 image, tiled as in Kernel Tuner's benchmark. A group of
// GROUP_X × GROUP_Y threads stages its pixels in local memory, whose rows are PADDING longer than
// they need be, and each thread works out TILE_X × TILE_Y of them.
#define SIDE 4096
#define TAPS 15
#define SOURCE_SIDE (SIDE + TAPS - 1)
#define SPAN_X (GROUP_X * TILE_X)
#define SPAN_Y (GROUP_Y * TILE_Y)
#define OVERHANGS (SIDE % SPAN_X || SIDE % SPAN_Y)
#define WITHIN(x, y, side) (!OVERHANGS || ((y) < (side) && (x) < (side)))

kernel void convolve(global float *result, global float *source, constant float *weights) {
    local float staged[SPAN_Y + TAPS - 1][SPAN_X + TAPS - 1 + PADDING];
    int x = get_local_id(0), left = get_group_id(0) * SPAN_X;
    int y = get_local_id(1), top = get_group_id(1) * SPAN_Y;
#pragma unroll
    for (int row = y; row < SPAN_Y + TAPS - 1; row += GROUP_Y)
#pragma unroll
        for (int column = x; column < SPAN_X + TAPS - 1; column += GROUP_X)
            if (WITHIN(left + column, top + row, SOURCE_SIDE))
                staged[row][column] = source[(top + row) * SOURCE_SIDE + left + column];
    barrier(CLK_LOCAL_MEM_FENCE);

    float sums[TILE_X * TILE_Y] = {0};
#pragma unroll
    for (int tap = 0; tap < TAPS * TAPS; tap++)
#pragma unroll
        for (int i = 0; i < TILE_X * TILE_Y; i++)
            sums[i] += weights[tap] * staged[y + i / TILE_X * GROUP_Y + tap / TAPS]
                                            [x + i % TILE_X * GROUP_X + tap % TAPS];
#pragma unroll
    for (int i = 0; i < TILE_X * TILE_Y; i++) {
        int column = left + x + i % TILE_X * GROUP_X, row = top + y + i / TILE_X * GROUP_Y;
        if (WITHIN(column, row, SIDE))
            result[row * SIDE + column] = sums[i];
    }
}
