// cl_amd_media_ops, cl_amd_media_ops2 and cl_amd_popcnt, for a compiler that lacks them.
#ifndef cl_amd_media_ops
#define cl_amd_media_ops 1
#define cl_amd_media_ops2 1
#define cl_amd_popcnt 1
#define popcnt popcount

#define __KA static inline __attribute__((overloadable, unused))
#define __KA_BYTE(word, index) ((word) >> (8 * (index)) & 0xffu)
#define __KA_SUM_OF_BYTES(term) (term(0) + term(1) + term(2) + term(3))
#define __KA_DIFFERENCE(i) abs_diff(__KA_BYTE(a, i), __KA_BYTE(b, i))
#define __KA_MASKED(i) (__KA_DIFFERENCE(i) * min(__KA_BYTE(b, i), 1u))

#define __KA_ORDERINGS(T)                                                                          \
    __KA T amd_min3(T a, T b, T c) { return min(min(a, b), c); }                                   \
    __KA T amd_max3(T a, T b, T c) { return max(max(a, b), c); }                                   \
    __KA T amd_median3(T a, T b, T c) { return max(min(a, b), min(max(a, b), c)); }

#define __KA_FOUR_SUMS(n, name, sum_of)                                                            \
    __KA ulong##n name(ulong##n a, uint##n b, ulong##n sums) {                                     \
        ulong##n all = 0;                                                                          \
        for (int i = 0; i < 4; i++) {                                                              \
            uint##n sum = sum_of(convert_uint##n(a >> 8 * i), b, convert_uint##n(sums >> 16 * i)); \
            all |= convert_ulong##n(sum & 0xffffu) << 16 * i;                                      \
        }                                                                                          \
        return all;                                                                                \
    }

#define __KA_WIDTH(n)                                                                              \
    __KA uint##n amd_bitalign(uint##n high, uint##n low, uint##n bits) {                           \
        return convert_uint##n(upsample(high, low) >> convert_ulong##n(bits & 31u));               \
    }                                                                                              \
    __KA uint##n amd_bytealign(uint##n high, uint##n low, uint##n bytes) {                         \
        return amd_bitalign(high, low, bytes << 3);                                                \
    }                                                                                              \
    __KA uint##n amd_bfm(uint##n width, uint##n offset) {                                          \
        return (((uint##n)1 << width) - 1u) << offset;                                             \
    }                                                                                              \
    __KA uint##n amd_bfe(uint##n value, uint##n offset, uint##n width) {                           \
        return value >> offset & amd_bfm(width, (uint##n)0);                                       \
    }                                                                                              \
    __KA int##n amd_bfe(int##n value, uint##n offset, uint##n width) {                             \
        uint##n mask = amd_bfm(width, (uint##n)0), sign = mask ^ mask >> 1;                        \
        return as_int##n(((as_uint##n(value >> as_int##n(offset)) & mask) ^ sign) - sign);         \
    }                                                                                              \
    __KA uint##n amd_lerp(uint##n a, uint##n b, uint##n up) {                                      \
        return (a & b) + ((a ^ b) >> 1 & 0x7f7f7f7fu) + ((a ^ b) & up & 0x01010101u);              \
    }                                                                                              \
    __KA uint##n amd_sad(uint##n a, uint##n b, uint##n sum) {                                      \
        return sum + __KA_SUM_OF_BYTES(__KA_DIFFERENCE);                                           \
    }                                                                                              \
    __KA uint##n amd_msad(uint##n a, uint##n b, uint##n sum) {                                     \
        return sum + __KA_SUM_OF_BYTES(__KA_MASKED);                                               \
    }                                                                                              \
    __KA uint##n amd_sadhi(uint##n a, uint##n b, uint##n sum) {                                    \
        return sum + (__KA_SUM_OF_BYTES(__KA_DIFFERENCE) << 16);                                   \
    }                                                                                              \
    __KA uint##n amd_sadw(uint##n a, uint##n b, uint##n sum) {                                     \
        return sum + abs_diff(a & 0xffffu, b & 0xffffu) + abs_diff(a >> 16, b >> 16);              \
    }                                                                                              \
    __KA uint##n amd_sadd(uint##n a, uint##n b, uint##n sum) { return sum + abs_diff(a, b); }      \
    __KA float##n amd_unpack0(uint##n a) { return convert_float##n(__KA_BYTE(a, 0)); }             \
    __KA float##n amd_unpack1(uint##n a) { return convert_float##n(__KA_BYTE(a, 1)); }             \
    __KA float##n amd_unpack2(uint##n a) { return convert_float##n(__KA_BYTE(a, 2)); }             \
    __KA float##n amd_unpack3(uint##n a) { return convert_float##n(__KA_BYTE(a, 3)); }             \
    __KA_FOUR_SUMS(n, amd_qsad, amd_sad)                                                           \
    __KA_FOUR_SUMS(n, amd_mqsad, amd_msad)                                                         \
    __KA_ORDERINGS(int##n) __KA_ORDERINGS(uint##n) __KA_ORDERINGS(float##n)

__KA_WIDTH()
__KA_WIDTH(2)
__KA_WIDTH(3)
__KA_WIDTH(4)
__KA_WIDTH(8)
__KA_WIDTH(16)

__KA uint amd_pack(float4 v) { return as_uint(convert_uchar4_sat_rte(v)); }

__KA uint amd_sad4(uint4 a, uint4 b, uint sum) {
    uint4 sums = amd_sad(a, b, (uint4)0);
    return sum + sums.x + sums.y + sums.z + sums.w;
}
#endif
