// Declares the operations of cl_amd_media_ops and cl_amd_media_ops2, which Clang doesn't know.
#define __AMD_DECLARE(result, name, ...) result __attribute__((overloadable)) name(__VA_ARGS__);
#define __AMD_OF_THREE(T, name) __AMD_DECLARE(T, name, T, T, T)
#define __AMD_ORDERINGS(T)                                                                         \
    __AMD_OF_THREE(T, amd_min3) __AMD_OF_THREE(T, amd_max3) __AMD_OF_THREE(T, amd_median3)
#define __AMD_WIDTH(n)                                                                             \
    __AMD_OF_THREE(uint##n, amd_bitalign)                                                          \
    __AMD_OF_THREE(uint##n, amd_bytealign)                                                         \
    __AMD_OF_THREE(uint##n, amd_bfe)                                                               \
    __AMD_OF_THREE(uint##n, amd_lerp)                                                              \
    __AMD_OF_THREE(uint##n, amd_sad)                                                               \
    __AMD_OF_THREE(uint##n, amd_sadhi)                                                             \
    __AMD_OF_THREE(uint##n, amd_sadw)                                                              \
    __AMD_OF_THREE(uint##n, amd_sadd)                                                              \
    __AMD_OF_THREE(uint##n, amd_msad)                                                              \
    __AMD_ORDERINGS(int##n) __AMD_ORDERINGS(uint##n) __AMD_ORDERINGS(float##n)                     \
    __AMD_DECLARE(int##n, amd_bfe, int##n, uint##n, uint##n)                                       \
    __AMD_DECLARE(uint##n, amd_bfm, uint##n, uint##n)                                              \
    __AMD_DECLARE(ulong##n, amd_qsad, ulong##n, uint##n, ulong##n)                                 \
    __AMD_DECLARE(ulong##n, amd_mqsad, ulong##n, uint##n, ulong##n)                                \
    __AMD_DECLARE(float##n, amd_unpack0, uint##n)                                                  \
    __AMD_DECLARE(float##n, amd_unpack1, uint##n)                                                  \
    __AMD_DECLARE(float##n, amd_unpack2, uint##n)                                                  \
    __AMD_DECLARE(float##n, amd_unpack3, uint##n)
__AMD_WIDTH()
__AMD_WIDTH(2)
__AMD_WIDTH(3)
__AMD_WIDTH(4)
__AMD_WIDTH(8)
__AMD_WIDTH(16)
__AMD_DECLARE(uint, amd_pack, float4)
__AMD_DECLARE(uint, amd_sad4, uint4, uint4, uint)
