// What the parts of the library share: lists of types, and the calls that lead out of it.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable

#define BUILTIN __attribute__((overloadable))
#define HELPER static inline __attribute__((overloadable, always_inline))

// X(type, the signed and the unsigned integer of its size)
#define FOR_EACH_FLOAT(X) X(half, short, ushort) X(float, int, uint) X(double, long, ulong)
#define FOR_EACH_INTEGER(X)                                                                        \
    X(char, char, uchar) X(uchar, char, uchar) X(short, short, ushort) X(ushort, short, ushort)    \
    X(int, int, uint) X(uint, int, uint) X(long, long, ulong) X(ulong, long, ulong)
#define FOR_EACH_TYPE(X) FOR_EACH_INTEGER(X) FOR_EACH_FLOAT(X)

// X(components, ...)
#define FOR_EACH_POWER_OF_TWO(X, ...)                                                              \
    X(2, __VA_ARGS__) X(4, __VA_ARGS__) X(8, __VA_ARGS__) X(16, __VA_ARGS__)
#define FOR_EACH_WIDTH(X, ...) X(3, __VA_ARGS__) FOR_EACH_POWER_OF_TWO(X, __VA_ARGS__)

#define FOR_EACH_COMPONENT(i, n) _Pragma("unroll") for (int i = 0; i < n; i++)

// The operations of frontend/neutral.h.
int ka_local_id(int dimension) __asm__("ka.local_id");
int ka_group_id(int dimension) __asm__("ka.group_id");
int ka_local_size(int dimension) __asm__("ka.local_size");
int ka_group_count(int dimension) __asm__("ka.group_count");
int ka_global_size(int dimension) __asm__("ka.global_size");
int ka_global_offset(int dimension) __asm__("ka.global_offset");
int ka_work_dimensions(void) __asm__("ka.work_dimensions");
void ka_barrier(uint fences) __asm__("ka.barrier");
void ka_fence(uint fences) __asm__("ka.fence");
float ka_rsqrt(float x) __asm__("ka.rsqrt");
uint ka_mul_u24(uint a, uint b) __asm__("ka.mul_u24");
int ka_mul_i24(int a, int b) __asm__("ka.mul_i24");
uint ka_bfe_u32(uint value, uint offset, uint width) __asm__("ka.bfe_u32");
int ka_bfe_i32(int value, uint offset, uint width) __asm__("ka.bfe_i32");

#define ALL_FENCES (CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

HELPER int threads_in_group(void) {
    return ka_local_size(0) * ka_local_size(1) * ka_local_size(2);
}

HELPER int place_in_group(void) {
    return (ka_local_id(2) * ka_local_size(1) + ka_local_id(1)) * ka_local_size(0) + ka_local_id(0);
}
