// Integer intrinsics, and the clock.
#pragma once

__device__ int __mulhi(int, int) __asm__("_Z6mul_hiii");
__device__ unsigned __umulhi(unsigned, unsigned) __asm__("_Z6mul_hijj");
__device__ long long __mul64hi(long long, long long) __asm__("_Z6mul_hill");
__device__ unsigned long long __umul64hi(unsigned long long, unsigned long long)
    __asm__("_Z6mul_himm");
__device__ int __hadd(int, int) __asm__("_Z4haddii");
__device__ int __rhadd(int, int) __asm__("_Z5rhaddii");
__device__ unsigned __uhadd(unsigned, unsigned) __asm__("_Z4haddjj");
__device__ unsigned __urhadd(unsigned, unsigned) __asm__("_Z5rhaddjj");

__KA_DEVICE int __mul24(int a, int b) { return unsigned(a << 8 >> 8) * (b << 8 >> 8); }
__KA_DEVICE unsigned __umul24(unsigned a, unsigned b) { return (a & 0xffffff) * (b & 0xffffff); }
__KA_DEVICE unsigned __popc(unsigned x) { return __builtin_popcount(x); }
__KA_DEVICE unsigned __popcll(unsigned long long x) { return __builtin_popcountll(x); }
__KA_DEVICE int __clz(int x) { return __builtin_clzg(unsigned(x), 32); }
__KA_DEVICE int __clzll(long long x) { return __builtin_clzg(uint64_t(x), 64); }
__KA_DEVICE unsigned __ffs(unsigned x) { return __builtin_ffs(x); }
__KA_DEVICE unsigned __ffsll(unsigned long long x) { return __builtin_ffsll(x); }
__KA_DEVICE unsigned __brev(unsigned x) { return __builtin_bitreverse32(x); }
__KA_DEVICE unsigned long long __brevll(unsigned long long x) { return __builtin_bitreverse64(x); }

__KA_DEVICE unsigned __sad(int a, int b, unsigned sum) {
    return sum + (a > b ? unsigned(a) - b : unsigned(b) - a);
}
__KA_DEVICE unsigned __usad(unsigned a, unsigned b, unsigned sum) {
    return sum + (a > b ? a - b : b - a);
}

__KA_DEVICE unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift) {
    return (uint64_t(high) << 32 | low) << (shift < 32 ? shift : 32) >> 32;
}
__KA_DEVICE unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift) {
    return (uint64_t(high) << 32 | low) >> (shift < 32 ? shift : 32);
}
__device__ unsigned __ka_funnel_left(unsigned, unsigned, unsigned) __asm__("llvm.fshl.i32");
__device__ unsigned __ka_funnel_right(unsigned, unsigned, unsigned) __asm__("llvm.fshr.i32");
__KA_DEVICE unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
    return __ka_funnel_left(high, low, shift);
}
__KA_DEVICE unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
    return __ka_funnel_right(high, low, shift);
}

__KA_DEVICE unsigned __byte_perm(unsigned low, unsigned high, unsigned selectors) {
    auto pick = [=](int byte) {
        unsigned index = selectors >> 4 * byte & 7;
        return ((index < 4 ? low : high) >> 8 * (index & 3) & 255) << 8 * byte;
    };
    return pick(0) | pick(1) | pick(2) | pick(3);
}

__device__ unsigned __bitextract_u32(unsigned, unsigned offset, unsigned width)
    __asm__("ka.bfe_u32");
__KA_DEVICE unsigned __bitinsert_u32(unsigned into, unsigned bits, unsigned offset,
                                     unsigned width) {
    unsigned mask = ((1u << (width & 31)) - 1) << (offset & 31);
    return (into & ~mask) | (bits << (offset & 31) & mask);
}

// LLVM finds the dot product in this, on chips that have one.
template <class Byte, class T> __KA_DEVICE T __ka_dot4(T a, T b, T sum) {
    auto term = [=](int shift) { return Byte(a >> shift) * Byte(b >> shift); };
    return sum + term(0) + term(8) + term(16) + term(24);
}
__KA_REPLACEABLE int __dp4a(int a, int b, int sum) { return __ka_dot4<int8_t>(a, b, sum); }
__KA_REPLACEABLE unsigned __dp4a(unsigned a, unsigned b, unsigned sum) {
    return __ka_dot4<uint8_t>(a, b, sum);
}

__KA_DEVICE long long clock64() { return __builtin_readcyclecounter(); }
__KA_DEVICE long long wall_clock64() { return __builtin_readcyclecounter(); }
__host__ __KA_DEVICE clock_t clock() { return __builtin_readcyclecounter(); }
__KA_DEVICE void __trap() { __builtin_trap(); }
