// The work of mixbench's two sweeps from memory-bound to ALU-bound, on values of type SCALAR. With
// BLOCKS each group has a block of memory to itself; otherwise a thread strides over the launch.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

enum { GROUP = 256, VALUES = 8 };
#define SWEEP kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void

#ifdef BLOCKS
#define FIRST(count) (int)(get_group_id(0) * GROUP * (count) + get_local_id(0))
#define STRIDE GROUP
#else
#define FIRST(count) (int)get_global_id(0)
#define STRIDE (int)get_global_size(0)
#endif

#ifdef STEPS
// BATCHES times, reads eight values and takes each through STEPS multiply-adds. It stores nothing.
SWEEP reading(global SCALAR *memory, SCALAR addend) {
    for (int batch = 0; batch < BATCHES; batch++) {
        int first = FIRST(VALUES) + batch * VALUES * (int)get_global_size(0);
        SCALAR values[VALUES], products = 0;
#pragma unroll
        for (int i = 0; i < VALUES; i++) {
            SCALAR value = memory[first + i * STRIDE];
            for (int step = 0; step < STEPS; step++)
                value = value * value + addend;
            values[i] = value;
        }
#pragma unroll
        for (int i = 0; i < VALUES / 2; i++)
            products += values[2 * i] * values[2 * i + 1];
        if (products == -1)
            memory[first] = products;
    }
}
#else
enum { TRIPS = 256, TURNS = 32, ROWS = 16, PAIRS = ACCESSES / 2 };

// Of a trip's 32 turns, ACCESSES are a store or a load in turn, and the others eight multiply-adds.
// The stores walk round 16 rows of one half of the buffer, and the loads those of the other.
SWEEP alternating(global volatile SCALAR *memory, SCALAR seed) {
    global volatile SCALAR *loaded = memory + FIRST(ROWS);
    global volatile SCALAR *stored = loaded + ROWS * get_global_size(0);
    SCALAR values[VALUES];
#pragma unroll
    for (int i = 0; i < VALUES; i++)
        values[i] = seed + (SCALAR)(get_global_id(0) + i);
    for (int trip = 0; trip < TRIPS; trip++) {
#pragma unroll
        for (int i = 0; i < (TURNS - ACCESSES) * VALUES; i++)
            values[i % VALUES] = values[i % VALUES] * values[i % VALUES] + values[(i + 4) % VALUES];
        int row = trip * PAIRS % ROWS;
#pragma unroll
        for (int i = 0; i < ACCESSES; i++) {
            int at = (row + i / 2) * STRIDE;
            if (i % 2)
                values[i / 2 % VALUES] = loaded[at];
            else
                stored[at] = values[i / 2 % VALUES];
        }
    }
    SCALAR sum = 0;
#pragma unroll
    for (int i = 0; i < VALUES; i++)
        sum += values[i];
    if (sum == -1)
        memory[0] = sum;
}
#endif
