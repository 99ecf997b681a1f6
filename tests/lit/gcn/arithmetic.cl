// RUN: kanalyze %s -k blend --gpu hd7870 --format isa | FileCheck %s --check-prefix MAD
// RUN: kanalyze %s -k native --gpu hd7970 --format isa | FileCheck %s --check-prefix NATIVE
// RUN: kanalyze %s -k least --gpu hd7970 --format isa | FileCheck %s --check-prefix LEAST
// RUN: kanalyze %s -k blend --gpu hd7970 --emit llvm | FileCheck %s --check-prefix IR
// RUN: kanalyze %s -k blend --gpu hd7970 --emit ops | FileCheck %s --check-prefix OPS

// A fused multiply-add would take four times as long on this chip.
// MAD-NOT: v_fma
// MAD: v_ma{{[cd]}}_f32
// IR: define amdgpu_kernel void @blend(
// IR: llvm.amdgcn.workitem.id.x
// OPS: V_MAC_F32
kernel void blend(global float *p, float a, float b) {
    p[get_global_id(0)] = p[get_global_id(0)] * a + b;
}

// NATIVE: buffer_load_dword
// NATIVE-NEXT: s_waitcnt
// NATIVE-NEXT: v_log_f32
// NATIVE-NEXT: v_sqrt_f32
// NATIVE-NEXT: v_exp_f32
// NATIVE-NEXT: buffer_store_dword
kernel void native(global float *p) {
    p[get_global_id(0)] = native_exp2(native_sqrt(native_log2(p[get_global_id(0)])));
}

// LLVM 19 crashes on this unless the two minima are kept apart.
// LEAST-COUNT-2: v_min_legacy_f32
kernel void least(global float *p) {
    float lower = p[1] < p[2] ? p[1] : p[2];
    p[0] = lower < p[3] ? lower : p[3];
}

// Nor may a sorting network, whose later minima have only earlier ones for operands.
// RUN: kanalyze %s -k median --gpu hd7970 --format isa | FileCheck %s --check-prefix MEDIAN
// MEDIAN: v_{{min|max}}_legacy_f32
kernel void median(global float *p) {
    float s[5];
    for (int i = 0; i < 5; i++)
        s[i] = p[i];
#pragma unroll
    for (int pass = 0; pass < 5; pass++)
        for (int i = pass % 2; i < 4; i += 2) {
            float a = s[i], b = s[i + 1];
            s[i] = a > b ? b : a;
            s[i + 1] = a > b ? a : b;
        }
    p[0] = s[2];
}

// GCN 1 stores halves, and works on them as floats.
// RUN: kanalyze %s -k least_half --gpu hd7970 --format isa | FileCheck %s --check-prefix HALF
// HALF: v_cvt_f32_f16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void least_half(global half *p) {
    half a = p[get_global_id(0)] * 3, b = p[get_global_id(0) + 64] * 5;
    p[get_global_id(0)] = a < b ? a : b;
}
