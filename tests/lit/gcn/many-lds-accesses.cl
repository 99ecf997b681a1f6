// Among hundreds of LDS accesses m0 is set once, and again after something else has written it.
// RUN: kanalyze %s --gpu hd7970 --format isa | FileCheck %s --implicit-check-not m0

// CHECK: s_mov_b32 m0, -1
// CHECK: ds_write_b32
// CHECK: s_mov_b32 m0, 5
// CHECK: s_mov_b32 m0, -1
// CHECK: ds_write_b32
kernel void k(global float *v, volatile local float *tile) {
    float x = *v;
#pragma unroll
    for (int i = 0; i < 200; i++) {
        if (i == 100)
            __asm volatile("s_mov_b32 m0, 5" ::: "m0", "memory");
        tile[i] = x;
    }
}
