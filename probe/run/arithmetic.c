#include "probe/run/arithmetic.h"

#include <math.h>
#include <stdalign.h>

enum { VARYING_STEPS = 6, SLOW_VARYING_STEPS = 30, VECTOR_BYTES = 64 };

#define OUTCOME(a, b)                                                                              \
    ((a) < (b) ? IF_LESS : (a) > (b) ? IF_GREATER : (a) == (b) ? IF_EQUAL : IF_UNORDERED)

bool outcome_holds(int outcomes, double difference) {
    return outcomes & OUTCOME(difference, 0);
}

static uint64_t to_integer(double value) {
    return fabs(value) < 0x1p63 ? (uint64_t)(int64_t)value : 0;
}

static uint64_t divide_signed(int64_t a, int64_t b) {
    return b == 0 ? 0 : b == -1 ? -(uint64_t)a : (uint64_t)(a / b);
}

static uint64_t divide_unsigned(uint64_t a, uint64_t b) {
    return b == 0 ? 0 : (a | b) >> 32 ? a / b : (uint32_t)a / (uint32_t)b;
}

static uint64_t reverse_bits(uint64_t bits) {
    bits = (bits >> 1 & 0x5555555555555555) | (bits & 0x5555555555555555) << 1;
    bits = (bits >> 2 & 0x3333333333333333) | (bits & 0x3333333333333333) << 2;
    return __builtin_bswap64((bits >> 4 & 0x0F0F0F0F0F0F0F0F) | (bits & 0x0F0F0F0F0F0F0F0F) << 4);
}

// In an expression, a, b and c are the operands' bits; S() reads one as signed and F() as a float.
#define S(operand) as_signed(operand, width)
#define F(operand) to_float(operand, width)
#define CASE(kind, expression)                                                                     \
    case kind:                                                                                     \
        for (size_t i = 0; i < count; i++) {                                                       \
            uint64_t a = in[0][i], b = in[1][i], c = in[2][i];                                     \
            (void)b, (void)c;                                                                      \
            out[i] = (uint64_t)(expression) & mask;                                                \
        }                                                                                          \
        break;

static inline __attribute__((always_inline)) void
compute(const SliceOp *op, const uint64_t *const in[3], uint64_t *restrict out, size_t count) {
    const int width = op->operand_bits, bits = op->bits;
    const uint64_t mask = width_mask(bits);
    switch (op->kind) {
        CASE(SLICE_COPY, a)
        CASE(SLICE_SIGN_EXTEND, S(a))
        CASE(SLICE_ABSOLUTE, S(a) < 0 ? -a : a)
        CASE(SLICE_COUNT_ONES, __builtin_popcountll(a))
        CASE(SLICE_LEADING_ZEROS, a ? __builtin_clzll(a) - (64 - width) : width)
        CASE(SLICE_TRAILING_ZEROS, a ? __builtin_ctzll(a) : width)
        CASE(SLICE_REVERSE_BITS, reverse_bits(a) >> (64 - width))
        CASE(SLICE_REVERSE_BYTES, __builtin_bswap64(a) >> (64 - width))
        CASE(SLICE_FROM_SIGNED, float_of_width((double)S(a), bits))
        CASE(SLICE_FROM_UNSIGNED, float_of_width((double)a, bits))
        CASE(SLICE_TO_INTEGER, to_integer(F(a)))
        CASE(SLICE_FLOAT_FUNCTION, float_of_width(op->function(F(a)), bits))
        CASE(SLICE_ADD, a + b)
        CASE(SLICE_SUBTRACT, a - b)
        CASE(SLICE_MULTIPLY, a * b)
        CASE(SLICE_DIVIDE_SIGNED, divide_signed(S(a), S(b)))
        CASE(SLICE_DIVIDE_UNSIGNED, divide_unsigned(a, b))
        CASE(SLICE_REMAINDER_SIGNED, a - divide_signed(S(a), S(b)) * b)
        CASE(SLICE_REMAINDER_UNSIGNED, a - divide_unsigned(a, b) * b)
        CASE(SLICE_SHIFT_LEFT, b < 64 ? a << b : 0)
        CASE(SLICE_SHIFT_RIGHT, b < 64 ? a >> b : 0)
        CASE(SLICE_SHIFT_RIGHT_SIGNED, S(a) >> (b < 64 ? b : 63))
        CASE(SLICE_AND, a & b)
        CASE(SLICE_OR, a | b)
        CASE(SLICE_XOR, a ^ b)
        CASE(SLICE_MIN_SIGNED, S(a) < S(b) ? a : b)
        CASE(SLICE_MIN_UNSIGNED, a < b ? a : b)
        CASE(SLICE_MAX_SIGNED, S(a) > S(b) ? a : b)
        CASE(SLICE_MAX_UNSIGNED, a > b ? a : b)
        CASE(SLICE_COMPARE_SIGNED, (op->outcomes & OUTCOME(S(a), S(b))) != 0)
        CASE(SLICE_COMPARE_UNSIGNED, (op->outcomes & OUTCOME(a, b)) != 0)
        CASE(SLICE_COMPARE_FLOAT, (op->outcomes & OUTCOME(F(a), F(b))) != 0)
        CASE(SLICE_FLOAT_ADD, float_of_width(F(a) + F(b), bits))
        CASE(SLICE_FLOAT_SUBTRACT, float_of_width(F(a) - F(b), bits))
        CASE(SLICE_FLOAT_MULTIPLY, float_of_width(F(a) * F(b), bits))
        CASE(SLICE_FLOAT_DIVIDE, float_of_width(F(a) / F(b), bits))
        CASE(SLICE_FLOAT_MIN, float_of_width(fmin(F(a), F(b)), bits))
        CASE(SLICE_FLOAT_MAX, float_of_width(fmax(F(a), F(b)), bits))
        CASE(SLICE_FLOAT_SCALE, float_of_width(ldexp(F(a), (int32_t)b), bits))
        CASE(SLICE_FLOAT_FMA, float_of_width(F(a) * F(b) + F(c), bits))
        CASE(SLICE_SELECT, a ? b : c)
    default:
        break;
    }
}

LANEWISE static void compute_lanes(const SliceOp *op, const LaneValues *const in[3],
                                   uint64_t *restrict out) {
    static const uint64_t zeros[MOST_LANES];
    alignas(VECTOR_BYTES) uint64_t spread[3][MOST_LANES];
    const uint64_t *columns[3];
    for (int i = 0; i < 3; i++) {
        columns[i] = !in[i]->uniform ? in[i]->lanes : in[i]->scalar ? spread[i] : zeros;
        if (columns[i] == spread[i])
            for (int lane = 0; lane < MOST_LANES; lane++)
                spread[i][lane] = in[i]->scalar;
    }
    compute(op, columns, out, MOST_LANES);
}

uint64_t arithmetic_once(SliceOpKind kind, int bits, uint64_t a, uint64_t b) {
    uint64_t result = 0;
    compute(&(SliceOp){kind, .bits = bits, .operand_bits = bits}, (const uint64_t *[]){&a, &b, &b},
            &result, 1);
    return result;
}

// One known operand can settle a truth value or a choice.
static Lanes known_lanes(const SliceOp *op, const LaneValues *const in[3], Lanes active) {
    Lanes known = in[0]->known & in[1]->known & in[2]->known;
    if (!(active & ~known))
        return known;
    if (op->kind == SLICE_SELECT)
        return (lanes_holding(in[0], 1) & in[1]->known) | (lanes_holding(in[0], 0) & in[2]->known);
    if (op->bits == 1 && (op->kind == SLICE_AND || op->kind == SLICE_OR))
        return known | lanes_holding(in[0], op->kind == SLICE_OR) |
               lanes_holding(in[1], op->kind == SLICE_OR);
    return known;
}

static bool keeps_differences(const SliceOp *op, const LaneValues *const in[3], Lanes active) {
    bool regular[2], fixed[2];
    for (int i = 0; i < 2; i++) {
        regular[i] = in[i]->shifted || value_is_known(in[i], active);
        fixed[i] = in[i]->uniform && in[i]->known;
    }
    switch (op->kind) {
    case SLICE_COPY:
    case SLICE_SIGN_EXTEND:
    case SLICE_ADD:
    case SLICE_SUBTRACT:
        return regular[0] && regular[1] && op->bits >= 24 && op->operand_bits >= 24;
    case SLICE_MULTIPLY:
        return (regular[0] && fixed[1]) || (regular[1] && fixed[0]);
    case SLICE_SHIFT_LEFT:
        return regular[0] && fixed[1];
    default:
        return false;
    }
}

static float chance_of(const SliceOp *op, const LaneValues *const in[3], Lanes active) {
    if (op_compares(op))
        return op->chance;
    if (op->bits != 1 || op->operand_bits != 1)
        return 0.5F;
    float a = in[0]->chance, b = in[1]->chance;
    if (op->kind == SLICE_XOR)
        return in[1]->uniform && in[1]->known && in[1]->scalar ? 1 - a : 0.5F;
    if (value_is_known(in[0], active) || value_is_known(in[1], active))
        return value_is_known(in[0], active) ? b : a;
    return op->kind == SLICE_AND ? a * b : a + b - a * b;
}

// No processor has vectors of these.
static bool is_slow(SliceOpKind kind) {
    return (kind >= SLICE_DIVIDE_SIGNED && kind <= SLICE_REMAINDER_UNSIGNED) ||
           (kind >= SLICE_COUNT_ONES && kind <= SLICE_FLOAT_FUNCTION) ||
           (kind >= SLICE_COMPARE_FLOAT && kind <= SLICE_FLOAT_FMA);
}

int arithmetic_apply(Arena *arena, const SliceOp *op, const LaneValues *const in[3], Lanes active,
                     bool needs_stand_ins, LaneValues *out) {
    out->uniform = in[0]->uniform && in[1]->uniform && in[2]->uniform;
    out->known = known_lanes(op, in, active);
    out->shifted = !(out->known & active) && (out->uniform || keeps_differences(op, in, active));
    if (!value_is_known(out, active))
        out->chance = chance_of(op, in, active);
    if (!out->uniform)
        value_make_varying(arena, out);
    if (!(out->known & active) && !needs_stand_ins)
        return 1;
    if (out->uniform) {
        const uint64_t *scalars[3] = {&in[0]->scalar, &in[1]->scalar, &in[2]->scalar};
        compute(op, scalars, &out->scalar, 1);
        return 2;
    }
    compute_lanes(op, in, out->lanes);
    return is_slow(op->kind) ? SLOW_VARYING_STEPS : VARYING_STEPS;
}
