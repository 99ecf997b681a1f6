// A square or a reciprocal that is written as a power costs no more for it.
// RUN: kanalyze %s --gpu hd7970 --emit llvm | FileCheck %s

// CHECK-LABEL: @square(
// CHECK: fmul
// CHECK-NEXT: store
kernel void square(global float *v, float x) { *v = pow(x, 2.0f); }

// CHECK-LABEL: @reciprocal(
// CHECK: fdiv
// CHECK-NEXT: store
kernel void reciprocal(global float2 *v, float2 x) { *v = pown(x, (int2)(-1)); }
