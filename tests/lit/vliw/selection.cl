// What the hardware gives for nothing is folded into the operation that takes it.
// RUN: kanalyze %s --gpu hd5870 --format isa | FileCheck %s

// CHECK-LABEL: kernel modifiers
// CHECK: MUL_e{{.*}}-|{{.*}}|{{.*}} CLAMP
// CHECK-NOT: {{MAX|MIN|AND_INT|XOR_INT}}
kernel void modifiers(global float *out, float a) {
    out[0] = clamp(a * -fabs(out[0]), 0.0f, 1.0f);
}

// A thread's place in its group has under 24 bits, so the product needs no t slot.
// CHECK-LABEL: kernel narrow_product
// CHECK-NOT: MULLO
// CHECK: MUL_UINT24
// CHECK-NOT: MULLO
kernel void narrow_product(global uint *out) { out[0] = get_local_id(0) * get_local_id(1); }

// CHECK-LABEL: kernel wide_product
// CHECK: t: MULLO_INT
kernel void wide_product(global uint *out) { out[0] = out[1] * out[2]; }

// CHECK-LABEL: kernel neighbours
// CHECK: TEX: ADDR({{[0-9]+}}) CNT(1)
// CHECK: MEM_RAT{{.*}}[R{{[0-9]}}], R
// CHECK-NOT: MEM_RAT
kernel void neighbours(global float *restrict out, global const float *restrict in) {
    size_t i = 4 * get_global_id(0);
    out[i] = in[i + 3];
    out[i + 1] = in[i + 2];
    out[i + 2] = in[i + 1];
    out[i + 3] = in[i];
}

// CHECK-LABEL: kernel cheap_branch
// CHECK-NOT: JUMP
// CHECK: CND
// CHECK-NOT: JUMP
kernel void cheap_branch(global float *out, float a) {
    float x = out[get_global_id(0)];
    if (x > a)
        x = (x * x + a) * x - 3;
    else
        x = floor(x * 5) + a;
    out[get_global_id(0)] = x;
}

// CHECK-LABEL: kernel small_array
// CHECK-NOT: SCRATCH
// CHECK: MaxScratchRegsNeeded = 0
kernel void small_array(global int *out) {
    int counts[8] = {0};
    for (int i = 0; i < 4; i++)
        counts[out[i] & 7]++;
    out[0] = counts[out[4] & 7];
}

// CHECK-LABEL: kernel large_array
// CHECK: MaxScratchRegsNeeded = 64
kernel void large_array(global int *out) {
    int counts[256];
    counts[out[0] & 255] = 1;
    counts[out[1] & 255] = 2;
    out[0] = counts[out[2] & 255];
}
