// RUN: kanalyze %s -k good --gpu hd7970 --format isa | FileCheck %s --check-prefix GOOD
// RUN: kanalyze %s -k loop --gpu hd7970 | FileCheck %s --check-prefix LOOP
// RUN: not kanalyze %s --gpu hd7970 2>&1 >/dev/null | FileCheck %s
// RUN: not kanalyze %s --gpu hd7970 -j 1 --format isa | FileCheck %s --check-prefix AFTER

// GOOD: v_rcp_f32_e32
// GOOD-NEXT: v_mul_f32_e32
kernel void good(global float *p) {
    float y;
    __asm("v_rcp_f32 %0, %1\n v_mul_f32 %0, %0, %0" : "=v"(y) : "v"(p[get_global_id(0)]));
    p[get_global_id(0)] = y;
}

kernel void loop(void) {
    // LOOP: inline assembly statement at line [[@LINE+1]] runs once
    __asm volatile("1: s_sub_u32 s0, s0, 1\n s_cbranch_scc0 1b" ::: "s0", "scc");
}

kernel void misspelt(void) {
    // CHECK-DAG: inline-assembly.cl:[[@LINE+1]]:{{.*}} inline assembly: invalid instruction
    __asm volatile("v_nonsense v0, v1");
}

kernel void raw(void) {
    // CHECK-DAG: inline-assembly.cl:[[@LINE+1]]:{{.*}} raw data
    __asm volatile(".long 0xbf800000");
}

// CHECK-DAG: inline-assembly.cl:[[@LINE+1]]:{{.*}} inline assembly: unknown directive
kernel void reads_a_file(void) {
    __asm volatile(".irp end, LUDE\n .INC\\end \"" __FILE__ "\"\n .endr");
}

// AFTER: v_sqrt_f32
kernel void after_the_errors(global float *p) { *p = native_sqrt(*p); }
