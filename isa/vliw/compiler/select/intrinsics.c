// LLVM's intrinsics.
#include "isa/vliw/compiler/select/selector.h"

#include "support/text.h"

typedef enum {
    FORM_NOTHING,
    FORM_IDENTITY,
    FORM_REAL,       // detail: a RealOperation
    FORM_EXTREME,    // detail: the predicate that puts the result first
    FORM_SATURATING, // detail: the opcode
    FORM_OVERFLOW,   // likewise
    FORM_REDUCE,     // likewise
    FORM_ABSOLUTE,
    FORM_POPULATION,
    FORM_LEADING_ZEROS,
    FORM_TRAILING_ZEROS,
    FORM_REVERSE,
    FORM_SWAP_BYTES,
    FORM_FUNNEL, // detail: whether to the left
    FORM_CLASS,
    FORM_CANONICAL,
} LoweringForm;

typedef struct {
    const char *name; // up to the types that end it
    LoweringForm form;
    int detail;
    bool is_signed;
} IntrinsicLowering;

static const IntrinsicLowering intrinsics[] = {
    {"fmuladd.", FORM_REAL, REAL_MULTIPLY_ADD, false},
    {"fma.", FORM_REAL, REAL_FUSED_MULTIPLY_ADD, false},
    {"fabs.", FORM_REAL, REAL_ABSOLUTE, false},
    {"copysign.", FORM_REAL, REAL_COPY_SIGN, false},
    {"minnum.", FORM_REAL, REAL_MINIMUM, false},
    {"maxnum.", FORM_REAL, REAL_MAXIMUM, false},
    {"floor.", FORM_REAL, REAL_FLOOR, false},
    {"ceil.", FORM_REAL, REAL_CEILING, false},
    {"trunc.", FORM_REAL, REAL_TRUNCATE, false},
    {"rint.", FORM_REAL, REAL_ROUND_EVEN, false},
    {"nearbyint.", FORM_REAL, REAL_ROUND_EVEN, false},
    {"roundeven.", FORM_REAL, REAL_ROUND_EVEN, false},
    {"round.", FORM_REAL, REAL_ROUND, false},
    {"sqrt.", FORM_REAL, REAL_SQUARE_ROOT, false},
    {"ldexp.", FORM_REAL, REAL_SCALE, false},
    {"sin.f32", FORM_REAL, REAL_SINE, false},
    {"cos.f32", FORM_REAL, REAL_COSINE, false},
    {"exp2.f32", FORM_REAL, REAL_EXP2, false},
    {"log2.f32", FORM_REAL, REAL_LOG2, false},
    {"exp.f32", FORM_REAL, REAL_EXP, false},
    {"log.f32", FORM_REAL, REAL_LOG, false},
    {"log10.f32", FORM_REAL, REAL_LOG10, false},
    {"pow.f32", FORM_REAL, REAL_POWER, false},
    {"canonicalize.", FORM_CANONICAL, 0, false},
    {"is.fpclass.", FORM_CLASS, 0, false},
    {"smin.", FORM_EXTREME, LLVMIntSLT, true},
    {"smax.", FORM_EXTREME, LLVMIntSGT, true},
    {"umin.", FORM_EXTREME, LLVMIntULT, false},
    {"umax.", FORM_EXTREME, LLVMIntUGT, false},
    {"abs.", FORM_ABSOLUTE, 0, true},
    {"ctpop.", FORM_POPULATION, 0, false},
    {"ctlz.", FORM_LEADING_ZEROS, 0, false},
    {"cttz.", FORM_TRAILING_ZEROS, 0, false},
    {"bitreverse.", FORM_REVERSE, 0, false},
    {"bswap.", FORM_SWAP_BYTES, 0, false},
    {"fshl.", FORM_FUNNEL, true, false},
    {"fshr.", FORM_FUNNEL, false, false},
    {"sadd.sat.", FORM_SATURATING, LLVMAdd, true},
    {"uadd.sat.", FORM_SATURATING, LLVMAdd, false},
    {"ssub.sat.", FORM_SATURATING, LLVMSub, true},
    {"usub.sat.", FORM_SATURATING, LLVMSub, false},
    {"sadd.with.overflow.", FORM_OVERFLOW, LLVMAdd, true},
    {"uadd.with.overflow.", FORM_OVERFLOW, LLVMAdd, false},
    {"ssub.with.overflow.", FORM_OVERFLOW, LLVMSub, true},
    {"usub.with.overflow.", FORM_OVERFLOW, LLVMSub, false},
    {"smul.with.overflow.", FORM_OVERFLOW, LLVMMul, true},
    {"umul.with.overflow.", FORM_OVERFLOW, LLVMMul, false},
    {"vector.reduce.add.", FORM_REDUCE, LLVMAdd, false},
    {"vector.reduce.mul.", FORM_REDUCE, LLVMMul, false},
    {"vector.reduce.and.", FORM_REDUCE, LLVMAnd, false},
    {"vector.reduce.or.", FORM_REDUCE, LLVMOr, false},
    {"vector.reduce.xor.", FORM_REDUCE, LLVMXor, false},
    {"expect.", FORM_IDENTITY, 0, false},
    {"arithmetic.fence.", FORM_IDENTITY, 0, false},
    {"lifetime.", FORM_NOTHING, 0, false},
    {"invariant.", FORM_NOTHING, 0, false},
    {"assume", FORM_NOTHING, 0, false},
    {"experimental.noalias.scope.decl", FORM_NOTHING, 0, false},
    {"dbg.", FORM_NOTHING, 0, false},
    {"sideeffect", FORM_NOTHING, 0, false},
    {"donothing", FORM_NOTHING, 0, false},
    {"prefetch", FORM_NOTHING, 0, false},
};

static Number select_real(Selector *selector, RealOperation operation, NumberType type,
                          Number *operands) {
    OpBuilder *builder = selector->builder;
    if (operation == REAL_FUSED_MULTIPLY_ADD && !builder->graph->target->has_fma) {
        if (!builder->reassociates)
            selector_fail(selector, DIAGNOSTIC_UNSUPPORTED, "this chip has no fused multiply-add");
        operation = REAL_MULTIPLY_ADD;
    }
    NumberType wide = {max_int(type.bits, 32), true};
    for (int i = 0; i < (operation == REAL_SCALE ? 1 : 3); i++)
        operands[i] = number_convert(builder, operands[i], type, wide, false);
    Number result =
        real_operate(builder, operation, wide.bits, operands[0], operands[1], operands[2]);
    return number_convert(builder, result, wide, type, false);
}

static Number count_as_number(Word count) {
    return (Number){count, word_int(0)};
}

static Number select_element(Selector *selector, const IntrinsicLowering *intrinsic,
                             NumberType type, Number *operands) {
    OpBuilder *builder = selector->builder;
    Number a = operands[0], b = operands[1];
    switch (intrinsic->form) {
    case FORM_REAL:
        return select_real(selector, (RealOperation)intrinsic->detail, type, operands);
    case FORM_CANONICAL: // any arithmetic flushes a float's denormals
        return type.bits == 32 ? number_of(alu2(builder, VLIW_MAX_DX10, a.low, a.low)) : a;
    case FORM_CLASS:
        return number_of(real_is_class(builder, type.bits, a, b.low.id));
    case FORM_EXTREME:
        return integer_extreme(builder, (LLVMIntPredicate)intrinsic->detail, type.bits, a, b);
    case FORM_SATURATING:
        return integer_saturating(builder, (LLVMOpcode)intrinsic->detail, intrinsic->is_signed,
                                  type.bits, a, b);
    case FORM_OVERFLOW:
        return integer_binary(builder, (LLVMOpcode)intrinsic->detail, type.bits, a, b);
    case FORM_ABSOLUTE:
        return integer_absolute(builder, type.bits, a);
    case FORM_POPULATION:
        return count_as_number(bits_population(builder, type.bits, a));
    case FORM_LEADING_ZEROS:
        return count_as_number(bits_leading_zeros(builder, type.bits, a));
    case FORM_TRAILING_ZEROS:
        return count_as_number(bits_trailing_zeros(builder, type.bits, a));
    case FORM_REVERSE:
        return bits_reverse(builder, type.bits, a);
    case FORM_SWAP_BYTES:
        return bits_swap_bytes(builder, type.bits, a);
    case FORM_FUNNEL:
        return bits_funnel_shift(builder, intrinsic->detail, type.bits, a, b, operands[2]);
    default:
        return a;
    }
}

static const IntrinsicLowering *find_intrinsic(const char *name) {
    for (int i = 0; i < COUNT_OF(intrinsics); i++)
        if (starts_with(name, intrinsics[i].name))
            return &intrinsics[i];
    return NULL;
}

Numbers select_intrinsic(Selector *selector, LLVMValueRef call, const char *name) {
    const IntrinsicLowering *intrinsic = find_intrinsic(name);
    Numbers results = selector_undefined(selector, LLVMTypeOf(call));
    if (!intrinsic)
        selector_fail(selector, DIAGNOSTIC_ERROR, "llvm.%s can't be compiled for TeraScale", name);
    if (!intrinsic || intrinsic->form == FORM_NOTHING)
        return results;

    NumberType type = selector_number_type(selector, LLVMTypeOf(LLVMGetOperand(call, 0)));
    Numbers arguments[3];
    for (unsigned i = 0; i < 3; i++)
        arguments[i] = selector_operand(selector, call, i < LLVMGetNumArgOperands(call) ? i : 0);
    int count = arguments[0].count;
    for (int n = 0; n < count; n++) {
        Number operands[3];
        for (int i = 0; i < 3; i++)
            operands[i] = arguments[i].items[arguments[i].count > 1 ? n : 0];
        if (intrinsic->form == FORM_REDUCE) {
            results.items[0] =
                n == 0 ? operands[0]
                       : integer_binary(selector->builder, (LLVMOpcode)intrinsic->detail, type.bits,
                                        results.items[0], operands[0]);
            continue;
        }
        if (intrinsic->form == FORM_OVERFLOW)
            results.items[count + n].low =
                integer_overflows(selector->builder, (LLVMOpcode)intrinsic->detail,
                                  intrinsic->is_signed, type.bits, operands[0], operands[1]);
        results.items[n] = select_element(selector, intrinsic, type, operands);
    }
    return results;
}
