// The probe's operations for LLVM's intrinsics and for the neutral operations.
#include "estimators/probe/code/builder.h"

#include "frontend/ir.h"
#include "frontend/neutral.h"
#include "support/numbers.h"
#include "support/text.h"

#include <math.h>

static double reciprocal_root(double value) {
    return 1 / sqrt(value);
}

static double fraction(double value) {
    return value - floor(value);
}

static const struct {
    const char *prefix;
    OpKind kind;
    int operand_count;
    double (*function)(double);
} FUNCTIONS[] = {
    {"llvm.smin.", OP_MIN_SIGNED, 2, NULL},
    {"llvm.umin.", OP_MIN_UNSIGNED, 2, NULL},
    {"llvm.smax.", OP_MAX_SIGNED, 2, NULL},
    {"llvm.umax.", OP_MAX_UNSIGNED, 2, NULL},
    {"llvm.abs.", OP_ABSOLUTE, 1, NULL},
    {"llvm.ctpop.", OP_COUNT_ONES, 1, NULL},
    {"llvm.ctlz.", OP_LEADING_ZEROS, 1, NULL},
    {"llvm.cttz.", OP_TRAILING_ZEROS, 1, NULL},
    {"llvm.minnum.", OP_FLOAT_MIN, 2, NULL},
    {"llvm.maxnum.", OP_FLOAT_MAX, 2, NULL},
    {"llvm.fma.", OP_FLOAT_FMA, 3, NULL},
    {"llvm.fmuladd.", OP_FLOAT_FMA, 3, NULL},
    {"llvm.canonicalize.", OP_COPY, 1, NULL},
    {"llvm.fabs.", OP_FLOAT_FUNCTION, 1, fabs},
    {"llvm.floor.", OP_FLOAT_FUNCTION, 1, floor},
    {"llvm.ceil.", OP_FLOAT_FUNCTION, 1, ceil},
    {"llvm.trunc.", OP_FLOAT_FUNCTION, 1, trunc},
    {"llvm.round.", OP_FLOAT_FUNCTION, 1, round},
    {"llvm.rint.", OP_FLOAT_FUNCTION, 1, rint},
    {"llvm.roundeven.", OP_FLOAT_FUNCTION, 1, rint},
    {"llvm.sqrt.", OP_FLOAT_FUNCTION, 1, sqrt},
    {"llvm.sin.", OP_FLOAT_FUNCTION, 1, sin},
    {"llvm.cos.", OP_FLOAT_FUNCTION, 1, cos},
    {"llvm.exp2.", OP_FLOAT_FUNCTION, 1, exp2},
    {"llvm.log2.", OP_FLOAT_FUNCTION, 1, log2},
    {"ka.rsqrt", OP_FLOAT_FUNCTION, 1, reciprocal_root},
    {"ka.fract", OP_FLOAT_FUNCTION, 1, fraction},
};

static int with_constant(Builder *builder, OpKind kind, int slot, uint64_t constant) {
    return build_binary(builder, kind, builder->bits, slot, build_constant(builder, constant));
}

// The two operands side by side, shifted by the third.
static int build_funnel_shift(Builder *builder, bool left) {
    int bits = builder->bits, high = build_operand(builder, 0), low = build_operand(builder, 1);
    int count = with_constant(builder, OP_REMAINDER_UNSIGNED, build_operand(builder, 2), bits);
    int rest = build_binary(builder, OP_SUBTRACT, bits, build_constant(builder, bits), count);
    high = build_binary(builder, OP_SHIFT_LEFT, bits, high, left ? count : rest);
    low = build_binary(builder, OP_SHIFT_RIGHT, bits, low, left ? rest : count);
    return build_binary(builder, OP_OR, bits, high, low);
}

static int build_intrinsic(Builder *builder, const char *name) {
    if (starts_with(name, "llvm.fshl.") || starts_with(name, "llvm.fshr."))
        return build_funnel_shift(builder, starts_with(name, "llvm.fshl."));
    if (starts_with(name, "llvm.usub.sat.")) {
        int a = build_operand(builder, 0), b = build_operand(builder, 1);
        return build_binary(builder, OP_SUBTRACT, builder->bits,
                            build_binary(builder, OP_MAX_UNSIGNED, builder->bits, a, b), b);
    }
    for (int i = 0; i < COUNT_OF(FUNCTIONS); i++) {
        if (!starts_with(name, FUNCTIONS[i].prefix))
            continue;
        Op op = {FUNCTIONS[i].kind, .bits = builder->bits, .operand_bits = builder->bits,
                 .function = FUNCTIONS[i].function};
        for (int k = 0; k < 3; k++)
            op.operands[k] = k < FUNCTIONS[i].operand_count ? build_operand(builder, k) : NO_SLOT;
        return build_op(builder, op);
    }
    return build_unknown(builder);
}

static int build_id(Builder *builder, OpKind kind, int dimension) {
    if (dimension < 0 || dimension > 2)
        return build_constant(builder, 0);
    return build_op(
        builder, (Op){kind, .operands = {NO_SLOT, NO_SLOT, NO_SLOT}, 32, .dimension = dimension});
}

static int build_global_id(Builder *builder, int dimension) {
    int64_t group_size = builder->code->request->grid->local[dimension];
    int first = with_constant(builder, OP_MULTIPLY, build_id(builder, OP_GROUP_ID, dimension),
                              (uint64_t)group_size);
    return build_binary(builder, OP_ADD, 32, first, build_id(builder, OP_LOCAL_ID, dimension));
}

static int build_size(Builder *builder, const int64_t sizes[3], int dimension) {
    return build_constant(builder,
                          dimension >= 0 && dimension < 3 ? (uint32_t)sizes[dimension] : 1);
}

static int build_system_value(Builder *builder, NeutralSystem which) {
    if (which == SYSTEM_VERTEX_ID)
        return build_global_id(builder, 0);
    if (which != SYSTEM_POSITION_X && which != SYSTEM_POSITION_Y)
        return build_unknown(builder);
    int corner = build_unary(builder, OP_FROM_UNSIGNED, 32, 32,
                             build_global_id(builder, which == SYSTEM_POSITION_Y));
    return with_constant(builder, OP_FLOAT_ADD, corner, float_bits(0.5F));
}

static int build_24_bit_multiply(Builder *builder, OpKind widen) {
    int factors[2];
    for (int i = 0; i < 2; i++)
        factors[i] =
            build_unary(builder, widen, widen == OP_COPY ? 24 : 32, 24, build_operand(builder, i));
    return build_binary(builder, OP_MULTIPLY, 32, factors[0], factors[1]);
}

static int build_bit_field(Builder *builder, OpKind shift_right) {
    int offset = with_constant(builder, OP_AND, build_operand(builder, 1), 31);
    int width = with_constant(builder, OP_AND, build_operand(builder, 2), 31);
    int above = build_binary(builder, OP_SUBTRACT, 32, build_constant(builder, 32), width);
    int field = build_binary(builder, shift_right, 32, build_operand(builder, 0), offset);
    field = build_binary(builder, OP_SHIFT_LEFT, 32, field, above);
    return build_binary(builder, shift_right, 32, field, above);
}

// An image or a buffer is taken to have an element for each thread.
static int build_resource_size(Builder *builder, Neutral operation) {
    const ProbeRequest *request = builder->code->request;
    if (operation == NEUTRAL_IMAGE_QUERY) {
        int query = ir_constant_operand(builder->value, 2);
        if (query > QUERY_DEPTH)
            return build_constant(builder, 1);
        builder->code->asks_sizes = true;
        return build_size(builder, request->grid->global, query);
    }
    const Argument *buffer =
        &request->program->kernel->arguments.items[ir_constant_operand(builder->value, 0)];
    builder->code->asks_sizes = true;
    double bytes = request->grid->thread_count * max_int(buffer->type.bytes, 4);
    return build_constant(builder, (uint64_t)fmin(bytes, INT32_MAX));
}

int build_call(Builder *builder) {
    const Grid *grid = builder->code->request->grid;
    LLVMValueRef call = builder->value;
    Neutral operation = neutral_of(call);
    switch (operation) {
    case NEUTRAL_LOCAL_ID:
        return build_id(builder, OP_LOCAL_ID, ir_constant_operand(call, 0));
    case NEUTRAL_GROUP_ID:
        return build_id(builder, OP_GROUP_ID, ir_constant_operand(call, 0));
    case NEUTRAL_WAVE_LANE:
        return build_id(builder, OP_LANE, 0);
    case NEUTRAL_LOCAL_SIZE:
        return build_size(builder, grid->local, ir_constant_operand(call, 0));
    case NEUTRAL_GROUP_COUNT:
        return build_size(builder, grid->groups, ir_constant_operand(call, 0));
    case NEUTRAL_GLOBAL_SIZE:
        return build_size(builder, grid->global, ir_constant_operand(call, 0));
    case NEUTRAL_GLOBAL_OFFSET:
        return build_constant(builder, 0);
    case NEUTRAL_WORK_DIMENSIONS:
        return build_constant(builder, grid->dimensions);
    case NEUTRAL_BUFFER_BYTES:
    case NEUTRAL_IMAGE_QUERY:
        return build_resource_size(builder, operation);
    case NEUTRAL_SYSTEM:
        return build_system_value(builder, ir_constant_operand(call, 0));
    case NEUTRAL_MUL_U24:
    case NEUTRAL_MUL_I24:
        return build_24_bit_multiply(builder,
                                     operation == NEUTRAL_MUL_U24 ? OP_COPY : OP_SIGN_EXTEND);
    case NEUTRAL_BFE_U32:
    case NEUTRAL_BFE_I32:
        return build_bit_field(builder, operation == NEUTRAL_BFE_U32 ? OP_SHIFT_RIGHT
                                                                     : OP_SHIFT_RIGHT_SIGNED);
    case NEUTRAL_WAVE_BALLOT:
    case NEUTRAL_WAVE_FIRST:
        return build_op(builder, (Op){OP_UNKNOWN, .operands = {NO_SLOT, NO_SLOT, NO_SLOT}, 64});
    default:
        return ir_callee_name(call) ? build_intrinsic(builder, ir_callee_name(call))
                                    : build_unknown(builder);
    }
}
