// The meaning of each ALU operation, as one expression in a table. Float arithmetic flushes 32-bit
// denormals, while moves and selects pass bits unchanged. The transcendentals are taken to be
// correctly rounded, which the hardware's are only to about a unit in the last place.
#include "isa/vliw/machine/evaluate.h"

#include "isa/vliw/machine/arithmetic.h"

#include <float.h>
#include <math.h>

static inline uint32_t mask_if(bool condition) {
    return condition ? UINT32_MAX : 0;
}

static inline float flushed(float value) {
    return vliw_float(float_bits(value));
}

// Direct3D 9's rule: zero times anything, infinity and NaN included, is zero.
static inline float legacy_product(float x, float y) {
    return x == 0 || y == 0 ? 0 : flushed(x * y);
}

// These two return the operand that is a number, and put -0 below +0.
static inline double least(double x, double y) {
    return isnan(y) || x < y || (x == y && signbit(x)) ? x : y;
}

static inline double greatest(double x, double y) {
    return isnan(y) || x > y || (x == y && !signbit(x)) ? x : y;
}

static inline float infinity_to(float value, float magnitude) {
    return isinf(value) ? copysignf(magnitude, value) : value;
}

static inline float reciprocal_root(float x) {
    return (float)(1 / sqrt((double)x));
}

// sin(2 pi (x + quarters / 4)). Reducing in turns is exact, so the zeros are too.
static float sine_of_turns(float x, int quarters) {
    if (!isfinite(x))
        return NAN;
    if (x == 0 && quarters == 0)
        return x;
    double turns = remainder((double)x, 1);
    double nearest_quarter = rint(4 * turns);
    double radians = 2 * M_PI * (turns - nearest_quarter / 4);
    int quadrant = ((int)nearest_quarter + quarters) & 3;
    double value = quadrant & 1 ? cos(radians) : sin(radians);
    return (float)(quadrant & 2 ? 0 - value : value);
}

static inline uint32_t to_signed(double value) {
    if (isnan(value))
        return 0;
    return (uint32_t)(value >= 0x1p31 ? INT32_MAX : value <= -0x1p31 ? INT32_MIN : (int32_t)value);
}

static inline uint32_t to_unsigned(double value) {
    return value >= 0x1p32 ? UINT32_MAX : value >= 1 ? (uint32_t)value : 0;
}

static inline uint32_t reversed_bits(uint32_t value) {
    value = (value & 0x55555555) << 1 | (value >> 1 & 0x55555555);
    value = (value & 0x33333333) << 2 | (value >> 2 & 0x33333333);
    value = (value & 0x0F0F0F0F) << 4 | (value >> 4 & 0x0F0F0F0F);
    return __builtin_bswap32(value);
}

static inline uint32_t leading_zeros(uint32_t value) {
    return value ? (uint32_t)__builtin_clz(value) : UINT32_MAX;
}

static inline uint32_t bit_field(uint32_t value, uint32_t offset, uint32_t width, bool is_signed) {
    offset &= 31;
    width &= 31;
    if (width == 0)
        return 0;
    if (offset + width < 32) {
        value <<= 32 - offset - width;
        offset = 32 - width;
    }
    return is_signed ? (uint32_t)((int32_t)value >> offset) : value >> offset;
}

static inline uint32_t funnel_right(uint32_t high, uint32_t low, uint32_t shift) {
    return (uint32_t)(((uint64_t)high << 32 | low) >> shift);
}

static inline uint32_t byte_distance_sum(uint32_t a, uint32_t b) {
    uint32_t sum = 0;
    for (int shift = 0; shift < 32; shift += 8) {
        uint32_t left = a >> shift & 0xFF, right = b >> shift & 0xFF;
        sum += left > right ? left - right : right - left;
    }
    return sum;
}

static inline uint32_t byte_averages(uint32_t a, uint32_t b, uint32_t rounding) {
    uint32_t result = 0;
    for (int shift = 0; shift < 32; shift += 8)
        result |= ((a >> shift & 0xFF) + (b >> shift & 0xFF) + (rounding >> shift & 1)) / 2
                  << shift;
    return result;
}

static inline uint64_t product_24(uint32_t a, uint32_t b) {
    return (uint64_t)(a & 0xFFFFFF) * (b & 0xFFFFFF);
}

static inline int64_t signed_product_24(uint32_t a, uint32_t b) {
    return (int64_t)((int32_t)(a << 8) >> 8) * ((int32_t)(b << 8) >> 8);
}

// The sources as unsigned integers (A, B, C), as signed ones (I, J) and as floats (X, Y, Z).
#define A (first[lane])
#define B (second[lane])
#define C (third[lane])
#define I ((int32_t)A)
#define J ((int32_t)B)
#define X vliw_float(A)
#define Y vliw_float(B)
#define Z vliw_float(C)

// NOLINTBEGIN(bugprone-macro-parentheses): the first parameter is pasted into a name
#define INTEGER(id, expression)                                                                    \
    case VLIW_##id:                                                                                \
        for (int lane = 0; lane < count; lane++)                                                   \
            results[lane] = (uint32_t)(expression);                                                \
        return true
#define FLOAT(id, expression) INTEGER(id, vliw_float_result((float)(expression)))
#define TEST(id, condition)                                                                        \
    case VLIW_KILL##id:                                                                            \
        INTEGER(PRED##id, condition)
// NOLINTEND(bugprone-macro-parentheses)

bool vliw_evaluate_lanes(VliwOpcode opcode, const uint32_t *const sources[3], uint32_t *results,
                         int count) {
    const uint32_t *first = sources[0], *second = sources[1], *third = sources[2];
    // clang-format off
    switch (opcode) {
    case VLIW_MOVA_INT:
    INTEGER(MOV, A);
    INTEGER(NOP, 0);
    FLOAT(FRACT, X - floorf(X));
    FLOAT(TRUNC, truncf(X));
    FLOAT(CEIL, ceilf(X));
    FLOAT(FLOOR, floorf(X));
    FLOAT(RNDNE, rintf(X));
    FLOAT(ADD, X + Y);
    FLOAT(MUL, legacy_product(X, Y));
    FLOAT(MUL_IEEE, X * Y);
    FLOAT(MIN, X < Y ? X : Y);
    FLOAT(MAX, X >= Y ? X : Y);
    FLOAT(MIN_DX10, least(X, Y));
    FLOAT(MAX_DX10, greatest(X, Y));
    FLOAT(MULADD, legacy_product(X, Y) + Z);
    FLOAT(MULADD_IEEE, flushed(X * Y) + Z);
    FLOAT(MULADD_M2, flushed(legacy_product(X, Y) + Z) * 2);
    FLOAT(MULADD_M4, flushed(legacy_product(X, Y) + Z) * 4);
    FLOAT(MULADD_D2, flushed(legacy_product(X, Y) + Z) / 2);
    FLOAT(FMA, fmaf(X, Y, Z));

    FLOAT(SETE, X == Y);
    FLOAT(SETNE, X != Y);
    FLOAT(SETGT, X > Y);
    FLOAT(SETGE, X >= Y);
    INTEGER(SETE_DX10, mask_if(X == Y));
    INTEGER(SETNE_DX10, mask_if(X != Y));
    INTEGER(SETGT_DX10, mask_if(X > Y));
    INTEGER(SETGE_DX10, mask_if(X >= Y));
    INTEGER(SETE_INT, mask_if(A == B));
    INTEGER(SETNE_INT, mask_if(A != B));
    INTEGER(SETGT_INT, mask_if(I > J));
    INTEGER(SETGE_INT, mask_if(I >= J));
    INTEGER(SETGT_UINT, mask_if(A > B));
    INTEGER(SETGE_UINT, mask_if(A >= B));
    TEST(E, X == Y);
    TEST(NE, X != Y);
    TEST(GT, X > Y);
    TEST(GE, X >= Y);
    TEST(E_INT, A == B);
    TEST(NE_INT, A != B);
    TEST(GT_INT, I > J);
    TEST(GE_INT, I >= J);
    TEST(GT_UINT, A > B);
    TEST(GE_UINT, A >= B);
    INTEGER(CNDE, X == 0 ? B : C);
    INTEGER(CNDGT, X > 0 ? B : C);
    INTEGER(CNDGE, X >= 0 ? B : C);
    INTEGER(CNDE_INT, I == 0 ? B : C);
    INTEGER(CNDGT_INT, I > 0 ? B : C);
    INTEGER(CNDGE_INT, I >= 0 ? B : C);

    INTEGER(NOT_INT, ~A);
    INTEGER(AND_INT, A & B);
    INTEGER(OR_INT, A | B);
    INTEGER(XOR_INT, A ^ B);
    INTEGER(ADD_INT, A + B);
    INTEGER(SUB_INT, A - B);
    INTEGER(ADDC_UINT, A + B < A);
    INTEGER(SUBB_UINT, A < B);
    INTEGER(MIN_INT, I < J ? A : B);
    INTEGER(MAX_INT, I > J ? A : B);
    INTEGER(MIN_UINT, A < B ? A : B);
    INTEGER(MAX_UINT, A > B ? A : B);
    INTEGER(LSHL, A << (B & 31));
    INTEGER(LSHR, A >> (B & 31));
    INTEGER(ASHR, I >> (B & 31));

    INTEGER(BFREV_INT, reversed_bits(A));
    INTEGER(BCNT_INT, __builtin_popcount(A));
    INTEGER(FFBH_UINT, leading_zeros(A));
    INTEGER(FFBH_INT, leading_zeros(I < 0 ? ~A : A));
    INTEGER(FFBL_INT, A ? __builtin_ctz(A) : -1);
    INTEGER(BFM_INT, ((1U << (A & 31)) - 1) << (B & 31));
    INTEGER(BFE_INT, bit_field(A, B, C, true));
    INTEGER(BFE_UINT, bit_field(A, B, C, false));
    INTEGER(BFI_INT, (B & A) | (C & ~A));
    INTEGER(BIT_ALIGN_INT, funnel_right(A, B, C & 31));
    INTEGER(BYTE_ALIGN_INT, funnel_right(A, B, 8 * (C & 3)));
    INTEGER(SAD_ACCUM_UINT, byte_distance_sum(A, B) + C);
    INTEGER(SAD_ACCUM_HI_UINT, (byte_distance_sum(A, B) << 16) + C);
    INTEGER(LERP_UINT, byte_averages(A, B, C));

    case VLIW_MULLO_INT:
    INTEGER(MULLO_UINT, A * B);
    INTEGER(MULHI_INT, (int64_t)I * J >> 32);
    INTEGER(MULHI_UINT, (uint64_t)A * B >> 32);
    INTEGER(MUL_UINT24, product_24(A, B));
    INTEGER(MULHI_UINT24, product_24(A, B) >> 32);
    INTEGER(MULADD_UINT24, product_24(A, B) + C);
    INTEGER(MUL_INT24, signed_product_24(A, B));
    INTEGER(MULHI_INT24, signed_product_24(A, B) >> 32);
    INTEGER(MULADD_INT24, signed_product_24(A, B) + C);
    INTEGER(RCP_UINT, A > 1 ? (UINT64_C(1) << 32) / A : UINT32_MAX);
    INTEGER(RCP_INT, A > 1 ? (INT64_C(1) << 31) / I : INT32_MAX);

    INTEGER(F_TO_I, to_signed(X));
    INTEGER(F_TO_I_FLOOR, to_signed(floorf(X)));
    INTEGER(F_TO_I_RPI, to_signed(floor(X + 0.5)));
    INTEGER(F_TO_U, to_unsigned(X));
    INTEGER(F32_TO_F16, vliw_half_from_float(X));
    FLOAT(F16_TO_F32, vliw_float_from_half((uint16_t)A));
    FLOAT(I_TO_F, I);
    FLOAT(U_TO_F, A);
    FLOAT(UBYTE0_FLT, A & 0xFF);
    FLOAT(UBYTE1_FLT, A >> 8 & 0xFF);
    FLOAT(UBYTE2_FLT, A >> 16 & 0xFF);
    FLOAT(UBYTE3_FLT, A >> 24);

    FLOAT(EXP_IEEE, exp2((double)X));
    FLOAT(LOG_IEEE, log2((double)X));
    FLOAT(LOG_CLAMPED, X == 0 ? -FLT_MAX : log2((double)X));
    FLOAT(RCP_IEEE, 1 / X);
    FLOAT(RCP_CLAMPED, infinity_to(1 / X, FLT_MAX));
    FLOAT(RCP_FF, infinity_to(1 / X, 0));
    FLOAT(RSQ_IEEE, reciprocal_root(X));
    FLOAT(RSQ_CLAMPED, infinity_to(reciprocal_root(X), FLT_MAX));
    FLOAT(RSQ_FF, infinity_to(reciprocal_root(X), 0));
    FLOAT(SQRT_IEEE, sqrtf(X));
    FLOAT(SIN, sine_of_turns(X, 0));
    FLOAT(COS, sine_of_turns(X, 1));
    default:
        return false;
    }
    // clang-format on
}

bool vliw_evaluate(VliwOpcode opcode, const uint32_t sources[3], uint32_t *result) {
    const uint32_t *const lanes[3] = {&sources[0], &sources[1], &sources[2]};
    return vliw_evaluate_lanes(opcode, lanes, result, 1);
}

static uint64_t double_result(double value) {
    return isnan(value) ? UINT64_C(0x7FF8000000000000) : double_bits(value);
}

static uint64_t high_word_only(double value) {
    return double_result(value) >> 32 << 32;
}

// NOLINTNEXTLINE(bugprone-macro-parentheses): as above
#define DOUBLE(id, expression)                                                                     \
    case VLIW_##id:                                                                                \
        *result = (expression);                                                                    \
        return true

bool vliw_evaluate_double(VliwOpcode opcode, const uint64_t sources[3], uint64_t *result) {
    double x = double_from_bits(sources[0]), y = double_from_bits(sources[1]);
    // clang-format off
    switch (opcode) {
    DOUBLE(ADD_64, double_result(x + y));
    DOUBLE(MUL_64, double_result(x * y));
    DOUBLE(FMA_64, double_result(fma(x, y, double_from_bits(sources[2]))));
    DOUBLE(MIN_64, double_result(least(x, y)));
    DOUBLE(MAX_64, double_result(greatest(x, y)));
    DOUBLE(SETE_64, mask_if(x == y));
    DOUBLE(SETNE_64, mask_if(x != y));
    DOUBLE(SETGT_64, mask_if(x > y));
    DOUBLE(SETGE_64, mask_if(x >= y));
    DOUBLE(LDEXP_64, double_result(ldexp(x, (int32_t)sources[1])));
    DOUBLE(FRACT_64, double_result(x - floor(x)));
    DOUBLE(F32_TO_F64, double_result(vliw_float((uint32_t)sources[0])));
    DOUBLE(F64_TO_F32, vliw_float_result((float)x));
    DOUBLE(RCP_64, high_word_only(1 / x));
    DOUBLE(RSQ_64, high_word_only(1 / sqrt(x)));
    DOUBLE(SQRT_64, high_word_only(sqrt(x)));
    default:
        return false;
    }
    // clang-format on
}
