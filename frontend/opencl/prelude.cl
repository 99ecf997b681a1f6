// Read before each OpenCL source, after Clang's own declarations: what AMD's compiler adds to them.
#define cl_amd_popcnt 1
#define cl_amd_printf 1
#define cl_amd_vec3 1
#define popcnt(x) popcount(x)
#define counter32_t                                                                                \
    _Pragma("GCC warning \"AMD's atomic counters are counted as atomics in global memory\"")       \
        volatile __global uint *
#ifdef __OPENCL_CPP_VERSION__
#pragma OPENCL EXTENSION __cl_clang_non_portable_kernel_param_types : enable
#endif
