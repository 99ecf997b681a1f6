// The extensions cl_amd_media_ops, cl_amd_media_ops2 and cl_amd_popcnt.

uint funnel_shift_right(uint high, uint low, uint bits) __asm__("llvm.fshr.i32");

HELPER uint byte_of(uint word, int index) { return word >> (8 * index) & 0xff; }
HELPER uint difference(uint a, uint b) { return a > b ? a - b : b - a; }

BUILTIN uint amd_bitalign(uint high, uint low, uint bits) {
    return funnel_shift_right(high, low, bits);
}

BUILTIN uint amd_bytealign(uint high, uint low, uint bytes) {
    return funnel_shift_right(high, low, bytes << 3);
}

BUILTIN uint amd_bfe(uint value, uint offset, uint width) {
    return ka_bfe_u32(value, offset, width);
}

BUILTIN int amd_bfe(int value, uint offset, uint width) { return ka_bfe_i32(value, offset, width); }

BUILTIN uint amd_bfm(uint width, uint offset) { return ((1u << width) - 1) << offset; }

BUILTIN uint amd_pack(float4 v) {
    uint packed = 0;
    FOR_EACH_COMPONENT(i, 4)
    packed |= (uint)__builtin_rintf(__builtin_fminf(__builtin_fmaxf(v[i], 0), 255)) << (8 * i);
    return packed;
}

BUILTIN float amd_unpack0(uint word) { return byte_of(word, 0); }
BUILTIN float amd_unpack1(uint word) { return byte_of(word, 1); }
BUILTIN float amd_unpack2(uint word) { return byte_of(word, 2); }
BUILTIN float amd_unpack3(uint word) { return byte_of(word, 3); }

// The mean of each pair of bytes, rounded up where the low bit of that byte of `round_up` is set.
BUILTIN uint amd_lerp(uint a, uint b, uint round_up) {
    return (a & b) + ((a ^ b) >> 1 & 0x7f7f7f7f) + ((a ^ b) & round_up & 0x01010101);
}

BUILTIN uint amd_sad(uint a, uint b, uint sum) {
    FOR_EACH_COMPONENT(i, 4) sum += difference(byte_of(a, i), byte_of(b, i));
    return sum;
}

BUILTIN uint amd_msad(uint a, uint b, uint sum) {
    FOR_EACH_COMPONENT(i, 4) sum += byte_of(b, i) ? difference(byte_of(a, i), byte_of(b, i)) : 0;
    return sum;
}

BUILTIN uint amd_sadhi(uint a, uint b, uint sum) { return sum + (amd_sad(a, b, 0u) << 16); }

BUILTIN uint amd_sad4(uint4 a, uint4 b, uint sum) {
    FOR_EACH_COMPONENT(i, 4) sum = amd_sad(a[i], b[i], sum);
    return sum;
}

BUILTIN uint amd_sadw(uint a, uint b, uint sum) {
    return sum + difference(a & 0xffff, b & 0xffff) + difference(a >> 16, b >> 16);
}

BUILTIN uint amd_sadd(uint a, uint b, uint sum) { return sum + difference(a, b); }

// Four 16-bit sums, of the word `b` against `a` at each of four byte offsets.
#define FOUR_SUMS(name, sum_of)                                                                    \
    BUILTIN ulong name(ulong a, uint b, ulong sums) {                                              \
        ushort4 parts = as_ushort4(sums);                                                          \
        FOR_EACH_COMPONENT(i, 4) parts[i] = sum_of((uint)(a >> (8 * i)), b, (uint)parts[i]);       \
        return as_ulong(parts);                                                                    \
    }
FOUR_SUMS(amd_qsad, amd_sad)
FOUR_SUMS(amd_mqsad, amd_msad)

#define OF_THREE(T, lesser, greater)                                                               \
    BUILTIN T amd_min3(T a, T b, T c) { return lesser(lesser(a, b), c); }                          \
    BUILTIN T amd_max3(T a, T b, T c) { return greater(greater(a, b), c); }                        \
    BUILTIN T amd_median3(T a, T b, T c) { return greater(lesser(a, b), lesser(greater(a, b), c)); }
OF_THREE(int, __builtin_elementwise_min, __builtin_elementwise_max)
OF_THREE(uint, __builtin_elementwise_min, __builtin_elementwise_max)
OF_THREE(float, __builtin_fminf, __builtin_fmaxf)
