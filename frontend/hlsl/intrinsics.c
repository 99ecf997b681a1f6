#include "frontend/hlsl/intrinsics.h"

#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/spirv.h>

// clang-format off
#define LOWER(how) .lowering = HLSL_LOWER_##how
#define BODY(text) LOWER(BODY), .body = (text)
#define LACKING(feature) NULL, LOWER(LACKING), .body = (feature)
#define SPV(floats, signs, others) .opcodes = {SpvOp##floats, SpvOp##signs, SpvOp##others}
#define CORE(name) LOWER(CORE), SPV(name, name, name)
#define GLSL3(floats, signs, others) \
    LOWER(GLSL), .opcodes = {GLSLstd450##floats, GLSLstd450##signs, GLSLstd450##others}
#define GLSL(name) GLSL3(name, name, name)
#define GEOMETRIC(name) LOWER(GEOMETRIC), .detail = GLSLstd450##name
#define DERIVATIVE(name, axis) LOWER(DERIVATIVE), SPV(name, name, name), .detail = (axis)
#define WAVE(name) LOWER(WAVE), SPV(GroupNonUniform##name, GroupNonUniform##name, GroupNonUniform##name)
#define SCAN(over, floats, signs, others) LOWER(SCAN), .detail = SpvGroupOperation##over, \
    SPV(GroupNonUniform##floats, GroupNonUniform##signs, GroupNonUniform##others)
#define BITWISE_SCAN(over, name) SCAN(over, Bitwise##name, Bitwise##name, Bitwise##name)

#define GROUP_MEMORY SpvMemorySemanticsWorkgroupMemoryMask
#define DEVICE_MEMORY (SpvMemorySemanticsUniformMemoryMask | SpvMemorySemanticsImageMemoryMask)
#define BARRIERS(name, memory) \
    {name "MemoryBarrier", "void:", LOWER(BARRIER), .detail = (memory), \
     SPV(MemoryBarrier, MemoryBarrier, MemoryBarrier)}, \
    {name "MemoryBarrierWithGroupSync", "void:", LOWER(BARRIER), .detail = (memory), \
     SPV(ControlBarrier, ControlBarrier, ControlBarrier)}

#define ATOMIC(signs, others) LOWER(ATOMIC), SPV(Atomic##others, Atomic##signs, Atomic##others)
#define ATOMICS(name, operands, domain, ...) \
    {"Interlocked" name, "void: @T " operands, domain, __VA_ARGS__}, \
    {"Interlocked" name, "void: address " operands, domain, __VA_ARGS__, RAW}, \
    {"Interlocked" name "64", "void: address " operands, domain, __VA_ARGS__, .detail = 64, RAW}

#define SAMPLED .owners = (HLSL_TEXTURE | HLSL_COMBINED_SAMPLER)
#define STRUCTURED .owners = HLSL_STRUCTURED_BUFFER
#define RAW .owners = HLSL_RAW_BUFFER
#define GATHERS(name, result, operands, component) \
    {name, result ": sampler at " operands " ?offset ?status", LOWER(GATHER), .detail = (component), SAMPLED}, \
    {name, result ": sampler at " operands " offset offset offset offset ?status", LOWER(GATHER), \
     .detail = (component), SAMPLED}

#define OLD_SAMPLING(shape, n, at) \
    {"tex" shape, "float4: sampler" shape " float" n, BODY("return a.Sample(b);")}, \
    {"tex" shape, "float4: sampler" shape " float" n " float" n " float" n, BODY("return a.SampleGrad(b, c, d);")}, \
    {"tex" shape "grad", "float4: sampler" shape " float" n " float" n " float" n, BODY("return a.SampleGrad(b, c, d);")}, \
    {"tex" shape "bias", "float4: sampler" shape " float4", BODY("return a.SampleBias(b." at ", b.w);")}, \
    {"tex" shape "lod", "float4: sampler" shape " float4", BODY("return a.SampleLevel(b." at ", b.w);")}, \
    {"tex" shape "proj", "float4: sampler" shape " float4", BODY("return a.Sample(b." at " / b.w);")}

#define PACK_BYTES "uint4 bytes = (uint4(a) & 255) << uint4(0, 8, 16, 24); return bytes.x | bytes.y | bytes.z | bytes.w;"
#define UNSIGNED_BYTES "return a >> uint4(0, 8, 16, 24) & 255;"
#define SIGNED_BYTES "return int4(a << uint4(24, 16, 8, 0)) >> 24;"

static const HlslIntrinsic intrinsics[] = {
    // Arithmetic
    {"abs", "T: T", HLSL_NUMBERS, LOWER(GLSL), .opcodes = {GLSLstd450FAbs, GLSLstd450SAbs, 0}},
    {"ceil", "T: T", HLSL_FLOATS, GLSL(Ceil)},
    {"clamp", "T: T T T", HLSL_NUMBERS, GLSL3(FClamp, SClamp, UClamp)},
    {"degrees", "T: T", HLSL_SINGLES, GLSL(Degrees)},
    {"floor", "T: T", HLSL_FLOATS, GLSL(Floor)},
    {"fma", "T: T T T", HLSL_FLOATS, GLSL(Fma)},
    {"fmod", "T: T T", HLSL_FLOATS, CORE(FRem)},
    {"frac", "T: T", HLSL_FLOATS, GLSL(Fract)},
    {"frexp", "float: float &float", BODY(
        "auto field = asint(a) >> 23 & 255; b = select(field == 0, 0, field - 126);"
        "return select(field == 0, 0, asfloat(asuint(a) & 0x807FFFFF | 0x3F000000));")},
    {"isfinite", "bool: T", HLSL_FLOATS, BODY("return !or(isinf(a), isnan(a));")},
    {"isinf", "bool: T", HLSL_FLOATS, CORE(IsInf)},
    {"isnan", "bool: T", HLSL_FLOATS, CORE(IsNan)},
    {"ldexp", "T: T T", HLSL_SINGLES, BODY("return a * exp2(b);")},
    {"lerp", "T: T T T", HLSL_FLOATS, GLSL(FMix)},
    {"mad", "T: T T T", HLSL_NUMBERS, BODY("return a * b + c;")},
    {"max", "T: T T", HLSL_NUMBERS, GLSL3(FMax, SMax, UMax)},
    {"min", "T: T T", HLSL_NUMBERS, GLSL3(FMin, SMin, UMin)},
    {"modf", "T: T &T", HLSL_FLOATS, BODY("b = trunc(a); return a - b;")},
    {"radians", "T: T", HLSL_SINGLES, GLSL(Radians)},
    {"rcp", "T: T", HLSL_FLOATS, BODY("return 1 / a;")},
    {"round", "T: T", HLSL_FLOATS, GLSL(RoundEven)},
    {"saturate", "T: T", HLSL_FLOATS, BODY("return clamp(a, 0, 1);")},
    {"sign", "int: T", HLSL_NUMBERS, BODY("return select(a < 0, -1, select(a > 0, 1, 0));")},
    {"smoothstep", "T: T T T", HLSL_FLOATS, GLSL(SmoothStep)},
    {"step", "T: T T", HLSL_FLOATS, GLSL(Step)},
    {"trunc", "T: T", HLSL_FLOATS, GLSL(Trunc)},

    // Powers and angles
    {"acos", "T: T", HLSL_SINGLES, GLSL(Acos)},
    {"asin", "T: T", HLSL_SINGLES, GLSL(Asin)},
    {"atan", "T: T", HLSL_SINGLES, GLSL(Atan)},
    {"atan2", "T: T T", HLSL_SINGLES, GLSL(Atan2)},
    {"cos", "T: T", HLSL_SINGLES, GLSL(Cos)},
    {"cosh", "T: T", HLSL_SINGLES, GLSL(Cosh)},
    {"exp", "T: T", HLSL_SINGLES, GLSL(Exp)},
    {"exp2", "T: T", HLSL_SINGLES, GLSL(Exp2)},
    {"log", "T: T", HLSL_SINGLES, GLSL(Log)},
    {"log10", "T: T", HLSL_SINGLES, BODY("return log2(a) * 0.30102999566398120;")},
    {"log2", "T: T", HLSL_SINGLES, GLSL(Log2)},
    {"pow", "T: T T", HLSL_SINGLES, GLSL(Pow)},
    {"rsqrt", "T: T", HLSL_FLOATS, GLSL(InverseSqrt)},
    {"sin", "T: T", HLSL_SINGLES, GLSL(Sin)},
    {"sincos", "void: T &T &T", HLSL_SINGLES, BODY("b = sin(a); c = cos(a);")},
    {"sinh", "T: T", HLSL_SINGLES, GLSL(Sinh)},
    {"sqrt", "T: T", HLSL_FLOATS, GLSL(Sqrt)},
    {"tan", "T: T", HLSL_SINGLES, GLSL(Tan)},
    {"tanh", "T: T", HLSL_SINGLES, GLSL(Tanh)},

    // Vectors and matrices
    {"cross", "T3: T3 T3", HLSL_NUMBERS, BODY("return a.yzx * b.zxy - a.zxy * b.yzx;")},
    {"determinant", "T1: T", HLSL_FLOATS, GEOMETRIC(Determinant)},
    {"distance", "T1: T T", HLSL_FLOATS, GEOMETRIC(Distance)},
    {"dot", "T1: T T", HLSL_NUMBERS, LOWER(PRODUCT)},
    {"dst", "T4: T4 T4", HLSL_NUMBERS, BODY("a.x = 1; a.y *= b.y; a.w = b.w; return a;")},
    {"faceforward", "T: T T T", HLSL_FLOATS, GEOMETRIC(FaceForward)},
    {"length", "T1: T", HLSL_FLOATS, GEOMETRIC(Length)},
    {"lit", "float4: float1 float1 float1", BODY(
        "return float4(1, max(a, 0), select(min(a, b) < 0, 0, pow(b, c)), 1);")},
    {"mul", NULL, HLSL_NUMBERS, LOWER(PRODUCT)},
    {"normalize", "T: T", HLSL_FLOATS, GEOMETRIC(Normalize)},
    {"reflect", "T: T T", HLSL_FLOATS, GEOMETRIC(Reflect)},
    {"refract", "T: T T T1", HLSL_FLOATS, GEOMETRIC(Refract)},
    {"transpose", NULL, LOWER(TRANSPOSE)},

    // Logic
    {"all", "bool1: bool", LOWER(FOLD), .detail = HLSL_BIT_AND},
    {"and", "bool: bool bool", CORE(LogicalAnd)},
    {"any", "bool1: bool", LOWER(FOLD), .detail = HLSL_BIT_OR},
    {"or", "bool: bool bool", CORE(LogicalOr)},
    {"select", NULL, LOWER(SELECT)},

    // Bits
    {"asdouble", "double: uint uint", LOWER(BITS)},
    {"asfloat", "float: T", HLSL_32_BITS, LOWER(BITS)},
    {"asfloat16", "float16_t: T", HLSL_16_BITS, LOWER(BITS)},
    {"asint", "int: T", HLSL_32_BITS, LOWER(BITS)},
    {"asint16", "int16_t: T", HLSL_16_BITS, LOWER(BITS)},
    {"asuint", "uint: T", HLSL_32_BITS, LOWER(BITS)},
    {"asuint", "void: double &uint &uint", LOWER(BITS)},
    {"asuint16", "uint16_t: T", HLSL_16_BITS, LOWER(BITS)},
    {"countbits", "uint: T", HLSL_INTEGERS, CORE(BitCount)},
    {"f16tof32", "float: uint", LOWER(HALF)},
    {"f32tof16", "uint: float", LOWER(HALF)},
    {"firstbithigh", "uint: T", HLSL_ONLY_LONGS, BODY(
        "a = select(a < 0, ~a, a); auto high = asuint(a >> 32);"
        "return select(high != 0, firstbithigh(high) + 32, firstbithigh(asuint(a)));")},
    {"firstbithigh", "uint: T", HLSL_WORDS, GLSL3(FindUMsb, FindSMsb, FindUMsb)},
    {"firstbitlow", "uint: T", HLSL_ONLY_LONGS, BODY(
        "return min(firstbitlow(asuint(a)), firstbitlow(asuint(a >> 32)) | 32);")},
    {"firstbitlow", "uint: T", HLSL_WORDS, GLSL(FindILsb)},
    {"reversebits", "T: T", HLSL_INTEGERS, CORE(BitReverse)},

    // Packed numbers
    {"AddUint64", "uint: uint uint", BODY(
        "auto sum = a + b; [unroll] for (int i = 0; i < sizeof(a) / 4; i += 2) sum[i + 1] += sum[i] < a[i];"
        "return sum;")},
    {"D3DCOLORtoUBYTE4", "int4: float4", BODY("return a.zyxw * 255.001953;")},
    {"dot2add", "float1: half2 half2 float1", BODY("return dot(float2(a), float2(b)) + c;")},
    {"dot4add_i8packed", "int1: uint1 uint1 int1", BODY("return dot(unpack_s8s32(a), unpack_s8s32(b)) + c;")},
    {"dot4add_u8packed", "uint1: uint1 uint1 uint1", BODY("return dot(unpack_u8u32(a), unpack_u8u32(b)) + c;")},
    {"msad4", "uint4: uint1 uint2 uint4", BODY(
        "int4 reference = unpack_u8u32(a); uint4 windows = b.x >> uint4(0, 8, 16, 24) | uint4(0, b.y << uint3(24, 16, 8));"
        "[unroll] for (int i = 0; i < 4; i++)"
        "    c[i] += dot(abs(reference - int4(unpack_u8u32(windows[i]))), reference != 0);"
        "return c;")},
    {"pack_clamp_s8", "uint1: int4", BODY("return pack_s8(clamp(a, -128, 127));")},
    {"pack_clamp_u8", "uint1: int4", BODY("return pack_u8(clamp(a, 0, 255));")},
    {"pack_s8", "uint1: int4", BODY(PACK_BYTES)},
    {"pack_u8", "uint1: uint4", BODY(PACK_BYTES)},
    {"unpack_s8s16", "int16_t4: uint1", BODY(SIGNED_BYTES)},
    {"unpack_s8s32", "int4: uint1", BODY(SIGNED_BYTES)},
    {"unpack_u8u16", "uint16_t4: uint1", BODY(UNSIGNED_BYTES)},
    {"unpack_u8u32", "uint4: uint1", BODY(UNSIGNED_BYTES)},

    // Pixels. Interpolating at the centroid or at a sample costs what it does at the centre.
    {"clip", "void: T", HLSL_FLOATS, BODY("if (any(a < 0)) discard;")},
    {"ddx", "float: float", DERIVATIVE(DPdx, 0)},
    {"ddx_coarse", "float: float", DERIVATIVE(DPdxCoarse, 0)},
    {"ddx_fine", "float: float", DERIVATIVE(DPdxFine, 0)},
    {"ddy", "float: float", DERIVATIVE(DPdy, 1)},
    {"ddy_coarse", "float: float", DERIVATIVE(DPdyCoarse, 1)},
    {"ddy_fine", "float: float", DERIVATIVE(DPdyFine, 1)},
    {"fwidth", "float: float", BODY("return abs(ddx(a)) + abs(ddy(a));")},
    {"EvaluateAttributeAtSample", "T: T uint1", BODY("return a;")},
    {"EvaluateAttributeCentroid", "T: T", BODY("return a;")},
    {"EvaluateAttributeSnapped", "T: T int2", BODY("return a + (ddx(a) * b.x + ddy(a) * b.y) / 16;")},
    {"IsHelperLane", "bool1:", LOWER(BUILTIN), .detail = SpvBuiltInHelperInvocation},

    // Synchronisation
    BARRIERS("All", GROUP_MEMORY | DEVICE_MEMORY),
    BARRIERS("Device", DEVICE_MEMORY),
    BARRIERS("Group", GROUP_MEMORY),
    ATOMICS("Add", "T ?&T", HLSL_INTEGERS, ATOMIC(IAdd, IAdd)),
    ATOMICS("And", "T ?&T", HLSL_INTEGERS, ATOMIC(And, And)),
    ATOMICS("CompareExchange", "T T &T", HLSL_INTEGERS, ATOMIC(CompareExchange, CompareExchange)),
    ATOMICS("CompareExchangeFloatBitwise", "T T &T", HLSL_FLOATS, ATOMIC(CompareExchange, CompareExchange)),
    ATOMICS("CompareStore", "T T", HLSL_INTEGERS, ATOMIC(CompareExchange, CompareExchange)),
    ATOMICS("CompareStoreFloatBitwise", "T T", HLSL_FLOATS, ATOMIC(CompareExchange, CompareExchange)),
    ATOMICS("Exchange", "T ?&T", HLSL_NUMBERS, ATOMIC(Exchange, Exchange)),
    ATOMICS("ExchangeFloat", "T ?&T", HLSL_FLOATS, ATOMIC(Exchange, Exchange)),
    ATOMICS("Max", "T ?&T", HLSL_INTEGERS, ATOMIC(SMax, UMax)),
    ATOMICS("Min", "T ?&T", HLSL_INTEGERS, ATOMIC(SMin, UMin)),
    ATOMICS("Or", "T ?&T", HLSL_INTEGERS, ATOMIC(Or, Or)),
    ATOMICS("Xor", "T ?&T", HLSL_INTEGERS, ATOMIC(Xor, Xor)),

    // Waves and quads
    {"QuadAll", "bool1: bool1", BODY("a &= QuadReadAcrossX(a); return a & QuadReadAcrossY(a);")},
    {"QuadAny", "bool1: bool1", BODY("a |= QuadReadAcrossX(a); return a | QuadReadAcrossY(a);")},
    {"QuadReadAcrossX", "T: T", WAVE(QuadSwap), .detail = 0},
    {"QuadReadAcrossY", "T: T", WAVE(QuadSwap), .detail = 1},
    {"QuadReadAcrossDiagonal", "T: T", WAVE(QuadSwap), .detail = 2},
    {"QuadReadLaneAt", "T: T uint1", WAVE(QuadBroadcast)},
    {"WaveActiveAllEqual", "bool: T", WAVE(AllEqual)},
    {"WaveActiveAllTrue", "bool1: bool1", WAVE(All)},
    {"WaveActiveAnyTrue", "bool1: bool1", WAVE(Any)},
    {"WaveActiveBallot", "uint4: bool1", WAVE(Ballot)},
    {"WaveActiveBitAnd", "T: T", HLSL_INTEGERS, BITWISE_SCAN(Reduce, And)},
    {"WaveActiveBitOr", "T: T", HLSL_INTEGERS, BITWISE_SCAN(Reduce, Or)},
    {"WaveActiveBitXor", "T: T", HLSL_INTEGERS, BITWISE_SCAN(Reduce, Xor)},
    {"WaveActiveCountBits", "uint1: bool1", SCAN(Reduce, BallotBitCount, BallotBitCount, BallotBitCount)},
    {"WaveActiveMax", "T: T", HLSL_NUMBERS, SCAN(Reduce, FMax, SMax, UMax)},
    {"WaveActiveMin", "T: T", HLSL_NUMBERS, SCAN(Reduce, FMin, SMin, UMin)},
    {"WaveActiveProduct", "T: T", HLSL_NUMBERS, SCAN(Reduce, FMul, IMul, IMul)},
    {"WaveActiveSum", "T: T", HLSL_NUMBERS, SCAN(Reduce, FAdd, IAdd, IAdd)},
    {"WaveGetLaneCount", "uint1:", LOWER(BUILTIN), .detail = SpvBuiltInSubgroupSize},
    {"WaveGetLaneIndex", "uint1:", LOWER(BUILTIN), .detail = SpvBuiltInSubgroupLocalInvocationId},
    {"WaveIsFirstLane", "bool1:", WAVE(Elect)},
    {"WaveMatch", "uint4: T", BODY(
        "uint4 lanes; bool matches;"
        "do { matches = all(a == WaveReadLaneFirst(a)); lanes = WaveActiveBallot(matches); } while (!matches);"
        "return lanes;")},
    {"WaveMultiPrefixBitAnd", "T: T uint4", HLSL_INTEGERS, BITWISE_SCAN(PartitionedExclusiveScanNV, And)},
    {"WaveMultiPrefixBitOr", "T: T uint4", HLSL_INTEGERS, BITWISE_SCAN(PartitionedExclusiveScanNV, Or)},
    {"WaveMultiPrefixBitXor", "T: T uint4", HLSL_INTEGERS, BITWISE_SCAN(PartitionedExclusiveScanNV, Xor)},
    {"WaveMultiPrefixCountBits", "uint1: bool1 uint4", BODY("return WaveMultiPrefixSum(uint(a), b);")},
    {"WaveMultiPrefixProduct", "T: T uint4", HLSL_NUMBERS, SCAN(PartitionedExclusiveScanNV, FMul, IMul, IMul)},
    {"WaveMultiPrefixSum", "T: T uint4", HLSL_NUMBERS, SCAN(PartitionedExclusiveScanNV, FAdd, IAdd, IAdd)},
    {"WavePrefixCountBits", "uint1: bool1", SCAN(ExclusiveScan, BallotBitCount, BallotBitCount, BallotBitCount)},
    {"WavePrefixProduct", "T: T", HLSL_NUMBERS, SCAN(ExclusiveScan, FMul, IMul, IMul)},
    {"WavePrefixSum", "T: T", HLSL_NUMBERS, SCAN(ExclusiveScan, FAdd, IAdd, IAdd)},
    {"WaveReadLaneAt", "X: X uint1", WAVE(Shuffle)},
    {"WaveReadLaneFirst", "X: X", WAVE(BroadcastFirst)},

    // Textures. Every tile is taken to be mapped.
    {"CheckAccessFullyMapped", "bool1: uint1", BODY("return a;")},
    {"NonUniformResourceIndex", "T: T", LOWER(NON_UNIFORM)},
    {"CalculateLevelOfDetail", "float1: sampler across", LOWER(LEVEL), .detail = 0, SAMPLED},
    {"CalculateLevelOfDetailUnclamped", "float1: sampler across", LOWER(LEVEL), .detail = 1, SAMPLED},
    GATHERS("Gather", "E4", "", 0),
    GATHERS("GatherRed", "E4", "", 0),
    GATHERS("GatherGreen", "E4", "", 1),
    GATHERS("GatherBlue", "E4", "", 2),
    GATHERS("GatherAlpha", "E4", "", 3),
    GATHERS("GatherCmp", "float4", "reference", 0),
    GATHERS("GatherCmpRed", "float4", "reference", 0),
    {"GetDimensions", NULL, LOWER(SIZE), .owners = ~(unsigned)(HLSL_SAMPLER | HLSL_COMBINED_SAMPLER | HLSL_SUBPASS_INPUT)},
    {"Load", "E: texel_and_level ?offset ?status", LOWER(FETCH), .owners = HLSL_TEXTURE},
    {"Load", "E: texel index ?offset ?status", LOWER(FETCH), .owners = HLSL_MULTISAMPLED},
    {"Load", "E: texel ?status", LOWER(FETCH), .owners = HLSL_TEXEL_BUFFER | HLSL_STORAGE_IMAGE},
    {"Sample", "E: sampler at ?offset ?clamp ?status", LOWER(SAMPLE), SAMPLED},
    {"SampleBias", "E: sampler at bias ?offset ?clamp ?status", LOWER(SAMPLE), SAMPLED},
    {"SampleCmp", "float1: sampler at reference ?offset ?clamp ?status", LOWER(SAMPLE), SAMPLED},
    {"SampleCmpBias", "float1: sampler at reference bias ?offset ?clamp ?status", LOWER(SAMPLE), SAMPLED},
    {"SampleCmpGrad", "float1: sampler at reference slope slope ?offset ?clamp ?status", LOWER(SAMPLE), SAMPLED},
    {"SampleCmpLevel", "float1: sampler at reference level ?offset ?status", LOWER(SAMPLE), SAMPLED},
    {"SampleCmpLevelZero", "float1: sampler at reference ?offset ?status", LOWER(SAMPLE), .detail = true, SAMPLED},
    {"SampleGrad", "E: sampler at slope slope ?offset ?clamp ?status", LOWER(SAMPLE), SAMPLED},
    {"SampleLevel", "E: sampler at level ?offset ?status", LOWER(SAMPLE), SAMPLED},
    {"SubpassLoad", "E: ?index", LOWER(FETCH), .owners = HLSL_SUBPASS_INPUT},
    OLD_SAMPLING("1D", "1", "x"),
    OLD_SAMPLING("2D", "2", "xy"),
    OLD_SAMPLING("3D", "3", "xyz"),
    OLD_SAMPLING("CUBE", "3", "xyz"),

    // Buffers
    {"Append", "void: E", BODY("a[a.IncrementCounter()] = b;"), STRUCTURED},
    {"Consume", "E:", BODY("return a[a.DecrementCounter()];"), STRUCTURED},
    {"DecrementCounter", "uint1:", LOWER(COUNTER), .detail = -1, STRUCTURED},
    {"IncrementCounter", "uint1:", LOWER(COUNTER), .detail = 1, STRUCTURED},
    {"Load", "E: uint1", BODY("return a[b];"), STRUCTURED},
    {"Load", "E: uint1 &uint1", BODY("c = true; return a[b];"), STRUCTURED},
    {"Load", "X: address ?status", LOWER(RAW_LOAD), RAW},
    {"Load2", "uint2: address ?status", LOWER(RAW_LOAD), RAW},
    {"Load3", "uint3: address ?status", LOWER(RAW_LOAD), RAW},
    {"Load4", "uint4: address ?status", LOWER(RAW_LOAD), RAW},
    {"Store", "void: address X", LOWER(RAW_STORE), RAW},
    {"Store2", "void: address uint2", LOWER(RAW_STORE), RAW},
    {"Store3", "void: address uint3", LOWER(RAW_STORE), RAW},
    {"Store4", "void: address uint4", LOWER(RAW_STORE), RAW},

    // What is known, and refused by name
    {"DispatchMesh", LACKING("mesh shading")},
    {"GetAttributeAtVertex", LACKING("GetAttributeAtVertex")},
    {"GetRenderTargetSampleCount", LACKING("GetRenderTargetSampleCount")},
    {"GetRenderTargetSamplePosition", LACKING("GetRenderTargetSamplePosition")},
    {"noise", LACKING("noise")},
    {"SetMeshOutputCounts", LACKING("mesh shading")},
    {"GatherCmpAlpha", LACKING("comparing a channel other than red"), SAMPLED},
    {"GatherCmpBlue", LACKING("comparing a channel other than red"), SAMPLED},
    {"GatherCmpGreen", LACKING("comparing a channel other than red"), SAMPLED},
    {"GatherRaw", LACKING("GatherRaw"), SAMPLED},
    {"GetSamplePosition", LACKING("GetSamplePosition"), .owners = HLSL_MULTISAMPLED},
    {0},
};
// clang-format on

const HlslIntrinsic *hlsl_intrinsics(void) {
    return intrinsics;
}
