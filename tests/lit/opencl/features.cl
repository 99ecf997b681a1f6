// Macros follow the chip, and what it lacks costs only the kernels that use it.
// RUN: kanalyze %s --gpu hd5770,hd5870,hd7970 --format csv > %t.csv 2> %t.err
// RUN: cut -d, -f2,5 %t.csv | tail -n +2 | FileCheck %s --match-full-lines
// RUN: FileCheck %s --check-prefix=REASON < %t.err

// CHECK:      literals,hd5770
// CHECK-NEXT: literals,hd5870
// CHECK-NEXT: literals,hd7970
kernel void literals(global float *v) { *v = *v * 0.1 + M_PI; }

// CHECK-NEXT: doubles,hd5870
// CHECK-NEXT: doubles,hd7970
// REASON: features.cl:[[@LINE+1]]:{{.*}} no doubles
kernel void doubles(global double *v) { *v = sqrt(*v); }

// CHECK-NEXT: stored_halves,hd5770
// CHECK-NEXT: stored_halves,hd5870
// CHECK-NEXT: stored_halves,hd7970
kernel void stored_halves(global half *v) { vstore_half(vload_half(0, v) * 3, 1, v); }

// CHECK-NEXT: assembly,hd7970
// REASON: features.cl:[[@LINE+1]]:{{.*}} no inline assembly
kernel void assembly(global int *v) { __asm__("v_mov_b32 %0, 7" : "=v"(*v)); }

// CHECK-NEXT: by_name,hd5870
// CHECK-NOT: {{.+}}
#ifdef __Cypress__
kernel void by_name(global int *v) { *v = 1; }
#endif
