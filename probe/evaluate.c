// Computes an operation for a whole wavefront: once if its operands are the same in all lanes, and
// not at all if they are unknown.
#include "probe/wave.h"

#include "support/numbers.h"

#include <math.h>
#include <stdalign.h>

enum { VARYING_STEPS = 8, UNKNOWN_BASE = 1 << 12, VECTOR_BYTES = 64 };

static const LaneValues ZERO = {.known = UINT64_MAX, .uniform = true};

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

static uint64_t look_up(const ConstantTable *table, uint64_t address) {
    return table->items[(address - BUFFER_BASE) / table->item_bytes % table->count];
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
        CASE(SLICE_FROM_SIGNED, float_of_width((double)S(a), bits))
        CASE(SLICE_FROM_UNSIGNED, float_of_width((double)a, bits))
        CASE(SLICE_TO_INTEGER, to_integer(F(a)))
        CASE(SLICE_FLOAT_FUNCTION, float_of_width(op->function(F(a)), bits))
        CASE(SLICE_TABLE, look_up(op->table, a))
        CASE(SLICE_ADD, a + b)
        CASE(SLICE_SUBTRACT, a - b)
        CASE(SLICE_MULTIPLY, a * b)
        CASE(SLICE_DIVIDE_SIGNED, divide_signed(S(a), S(b)))
        CASE(SLICE_DIVIDE_UNSIGNED, b ? a / b : 0)
        CASE(SLICE_REMAINDER_SIGNED, a - divide_signed(S(a), S(b)) * b)
        CASE(SLICE_REMAINDER_UNSIGNED, b ? a % b : 0)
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

static void give_lanes(Wavefront *wave, LaneValues *value) {
    if (!value->lanes) {
        uint64_t *room =
            ARENA_ARRAY(wave->code->arena, uint64_t, MOST_LANES + VECTOR_BYTES / sizeof *room);
        value->lanes = room + -(uintptr_t)room % VECTOR_BYTES / sizeof *room;
    }
    value->uniform = false;
}

void value_spread(Wavefront *wave, LaneValues *value) {
    if (!value->uniform && value->lanes)
        return;
    give_lanes(wave, value);
    for (int lane = 0; lane < MOST_LANES; lane++)
        value->lanes[lane] = value->scalar;
}

static void value_copy(Wavefront *wave, LaneValues *to, const LaneValues *from) {
    if (!from->uniform) {
        give_lanes(wave, to);
        memcpy(to->lanes, from->lanes, sizeof(uint64_t) * MOST_LANES);
        wave->steps++;
    }
    uint64_t *lanes = to->lanes;
    *to = *from;
    to->lanes = lanes;
}

LANEWISE static void blend(uint64_t *restrict to, const LaneValues *from, Lanes lanes) {
    if (from->uniform)
        for (uint64_t lane = 0, scalar = from->scalar; lane < MOST_LANES; lane++)
            to[lane] = lanes >> lane & 1 ? scalar : to[lane];
    else
        for (uint64_t lane = 0; lane < MOST_LANES; lane++)
            to[lane] = lanes >> lane & 1 ? from->lanes[lane] : to[lane];
}

void value_merge(Wavefront *wave, LaneValues *to, const LaneValues *from, Lanes lanes) {
    Lanes kept = to->written & ~lanes;
    wave->steps++;
    if (!kept) {
        value_copy(wave, to, from);
    } else if (!to->uniform || !from->uniform || to->scalar != from->scalar ||
               to->known != from->known) {
        value_spread(wave, to);
        blend(to->lanes, from, lanes);
        to->known = (to->known & ~lanes) | (from->known & lanes);
        to->chance = lanes & ~from->known ? from->chance : to->chance;
        to->shifted = false;
        wave->steps += VARYING_STEPS;
    }
    to->written = kept | lanes;
}

LANEWISE static Lanes equal_lanes(const uint64_t *numbers, uint64_t bits) {
    Lanes lanes = 0;
    for (uint64_t lane = 0; lane < MOST_LANES; lane++)
        lanes |= (Lanes)(numbers[lane] == bits) << lane;
    return lanes;
}

Lanes lanes_holding(const LaneValues *value, uint64_t bits) {
    if (value->uniform)
        return value->scalar == bits ? value->known : 0;
    return equal_lanes(value->lanes, bits) & value->known;
}

static bool is_known(const LaneValues *value, Lanes active) {
    return !(active & ~value->known);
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
        regular[i] = in[i]->shifted || is_known(in[i], active);
        fixed[i] = in[i]->uniform && in[i]->known;
    }
    switch (op->kind) {
    case SLICE_COPY:
    case SLICE_SIGN_EXTEND:
    case SLICE_ADD:
    case SLICE_SUBTRACT:
        return regular[0] && regular[1] && op->bits >= 32 && op->operand_bits >= 32;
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
    if (is_known(in[0], active) || is_known(in[1], active))
        return is_known(in[0], active) ? b : a;
    return op->kind == SLICE_AND ? a * b : a + b - a * b;
}

static void make_unknown(Wavefront *wave, LaneValues *out, bool uniform) {
    out->known = 0;
    out->uniform = out->shifted = uniform;
    out->scalar = UNKNOWN_BASE;
    if (!uniform)
        give_lanes(wave, out);
}

static void read_source(Wavefront *wave, const SliceOp *op, const LaneValues *operand,
                        LaneValues *out) {
    if (op->kind == SLICE_UNKNOWN) {
        make_unknown(wave, out, operand->uniform && !op->varies);
        out->chance = 0.5F;
        return;
    }
    if (op->kind == SLICE_LOCAL_ID) {
        value_copy(wave, out, &wave->local_ids[op->dimension]);
        return;
    }
    value_copy(wave, out, &ZERO);
    out->scalar = (uint64_t)wave->group[op->dimension];
    if (op->kind == SLICE_LANE) {
        give_lanes(wave, out);
        for (int lane = 0; lane < MOST_LANES; lane++)
            out->lanes[lane] = lane;
    }
}

static void apply(Wavefront *wave, const SliceOp *op, const LaneValues *const in[3], Lanes active,
                  LaneValues *out) {
    bool uniform = in[0]->uniform && in[1]->uniform && in[2]->uniform;
    out->known = known_lanes(op, in, active);
    out->shifted = !(out->known & active) && keeps_differences(op, in, active);
    if (!is_known(out, active))
        out->chance = chance_of(op, in, active);
    if (!(out->known & active) && !out->shifted) {
        make_unknown(wave, out, uniform);
        return;
    }
    out->uniform = uniform;
    if (uniform) {
        const uint64_t *scalars[3] = {&in[0]->scalar, &in[1]->scalar, &in[2]->scalar};
        compute(op, scalars, &out->scalar, 1);
        return;
    }
    give_lanes(wave, out);
    compute_lanes(op, in, out->lanes);
    wave->steps += VARYING_STEPS;
}

void evaluate(Wavefront *wave, const SliceOp *op, Lanes active) {
    const LaneValues *in[3];
    for (int i = 0; i < 3; i++)
        in[i] = op->operands[i] == NO_SLOT ? &ZERO : &wave->values[op->operands[i]];
    bool escapes = wave->code->slice->slots.items[op->result].escapes;
    LaneValues *out = escapes ? &wave->scratch : &wave->values[op->result];
    if (op->kind <= SLICE_UNKNOWN)
        read_source(wave, op, in[0], out);
    else
        apply(wave, op, in, active, out);
    wave->steps++;
    if (escapes)
        value_merge(wave, &wave->values[op->result], out, active);
}
