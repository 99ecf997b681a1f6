// A constant that is too large for an int saturates; it doesn't make the kernel's work undefined.
// RUN: kanalyze %s --gpu hd7970 --emit llvm | FileCheck %s

// CHECK: fptosi float
// CHECK: icmp {{.*}} 2147483647
// CHECK: store
kernel void rarely(global int *v, float x) {
    if ((int)x == (int)INFINITY)
        *v = 1;
}
