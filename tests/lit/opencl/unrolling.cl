// A short loop is unrolled, a long one in part or as a pragma asks, and none is peeled or split.
// RUN: kanalyze %s --gpu hd7970 --emit llvm | FileCheck %s

// CHECK-LABEL: @short_loop(
// CHECK-COUNT-4: call {{.*}}fmuladd
// CHECK-NOT: {{fmuladd|br }}
// CHECK: ret void
kernel void short_loop(global float *v, float x) {
    for (int i = 0; i < 4; i++)
        x = x * x + 0.5f;
    *v = x;
}

// CHECK-LABEL: @long_loop(
// CHECK-COUNT-5: call {{.*}}fmuladd
// CHECK-NOT: fmuladd
// CHECK: ret void
kernel void long_loop(global float *v, float x) {
    for (int i = 0; i < 5 * 199; i++)
        x = x * x + (i == 0 ? 2 : 0.5f);
    *v = x;
}

// CHECK-LABEL: @asked(
// CHECK-COUNT-300: call {{.*}}fmuladd
// CHECK-NOT: {{fmuladd|br }}
// CHECK: ret void
kernel void asked(global float *v, float x) {
#pragma unroll
    for (int i = 0; i < 300; i++)
        x = x * x + 0.5f;
    *v = x;
}
