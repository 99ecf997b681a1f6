// The operations on floats and doubles that are put together the same way.
#include "isa/vliw/compiler/arithmetic/arithmetic.h"

#include <math.h>

static Number real_constant(int bits, double value) {
    return number_constant(bits == 64 ? double_bits(value) : float_bits((float)value));
}

Number real_operate(OpBuilder *builder, RealOperation operation, int bits, Number a, Number b,
                    Number c) {
    if (operation == REAL_REMAINDER) {
        Number quotient = real_operate(builder, REAL_DIVIDE, bits, a, b, c);
        Number whole = real_operate(builder, REAL_TRUNCATE, bits, quotient, b, c);
        return real_operate(builder, REAL_MULTIPLY_ADD, bits,
                            real_operate(builder, REAL_NEGATE, bits, whole, b, c), b, a);
    }
    if (operation == REAL_ROUND) {
        // Just under a half: adding a whole half would round the number before 0.5 up.
        double nearly_half = bits == 64 ? nextafter(0.5, 0) : nextafterf(0.5F, 0);
        Number bias =
            real_operate(builder, REAL_COPY_SIGN, bits, real_constant(bits, nearly_half), a, c);
        return real_operate(builder, REAL_TRUNCATE, bits,
                            real_operate(builder, REAL_ADD, bits, a, bias, c), b, c);
    }
    return bits == 64 ? double_operate(builder, operation, a, b, c)
                      : number_of(float_operate(builder, operation, a.low, b.low, c.low));
}

Word real_compare(OpBuilder *builder, LLVMRealPredicate predicate, int bits, Number a, Number b) {
    switch (predicate) {
    case LLVMRealPredicateFalse:
        return word_int(0);
    case LLVMRealOLT:
    case LLVMRealOLE:
        return real_compare(builder, predicate == LLVMRealOLT ? LLVMRealOGT : LLVMRealOGE, bits, b,
                            a);
    case LLVMRealONE: {
        Word greater = real_compare(builder, LLVMRealOGT, bits, a, b);
        return alu2(builder, VLIW_OR_INT, greater, real_compare(builder, LLVMRealOLT, bits, a, b));
    }
    case LLVMRealORD: {
        Word first = real_compare(builder, LLVMRealOEQ, bits, a, a);
        if (word_is(b.low, 0) && (bits == 32 || word_is(b.high, 0)))
            return first;
        return alu2(builder, VLIW_AND_INT, first, real_compare(builder, LLVMRealOEQ, bits, b, b));
    }
    case LLVMRealOEQ:
    case LLVMRealOGT:
    case LLVMRealOGE: {
        static const VliwOpcode opcodes[][2] = {{VLIW_SETE_DX10, VLIW_SETE_64},
                                                {VLIW_SETGT_DX10, VLIW_SETGT_64},
                                                {VLIW_SETGE_DX10, VLIW_SETGE_64}};
        VliwOpcode opcode = opcodes[predicate - LLVMRealOEQ][bits == 64];
        return bits == 64 ? double_instruction(builder, opcode, a, b, b).low
                          : alu2(builder, opcode, a.low, b.low);
    }
    default: // each unordered predicate is the opposite of an ordered one
        return alu1(builder, VLIW_NOT_INT,
                    real_compare(builder, LLVMRealPredicateTrue - predicate, bits, a, b));
    }
}

// Whether the magnitude is in one of the classes, which are runs of consecutive bit patterns.
static Word magnitude_is(OpBuilder *builder, int bits, Number magnitude, unsigned classes) {
    enum { CLASS_COUNT = 6 };
    int mantissa_bits = bits == 64 ? 52 : bits == 32 ? 23 : 10;
    uint64_t normal = (uint64_t)1 << mantissa_bits, end = (uint64_t)1 << (bits - 1);
    // zero, subnormal, normal, infinite, signalling NaN, quiet NaN
    uint64_t starts[CLASS_COUNT + 1] = {
        0, 1, normal, end - normal, end - normal + 1, end - normal / 2, end};
    Word any = word_int(0);
    for (int first = 0, last; first < CLASS_COUNT; first = last + 1) {
        for (last = first; classes >> last & 1;)
            last++;
        if (last == first)
            continue;
        Number from = number_constant(starts[first]), to = number_constant(starts[last]);
        Word within;
        if (last == CLASS_COUNT)
            within = integer_compare(builder, LLVMIntUGE, bits, magnitude, from);
        else if (starts[last] - starts[first] == 1)
            within = integer_compare(builder, LLVMIntEQ, bits, magnitude, from);
        else
            within = integer_compare(builder, LLVMIntULT, bits,
                                     integer_binary(builder, LLVMSub, bits, magnitude, from),
                                     integer_binary(builder, LLVMSub, bits, to, from));
        any = alu2(builder, VLIW_OR_INT, any, within);
    }
    return any;
}

Word real_is_class(OpBuilder *builder, int bits, Number a, unsigned classes) {
    // LLVM's bits: the two NaNs, then from minus infinity up to plus infinity.
    unsigned nans = (classes & 3) << 4, positive = nans | (classes >> 6 & 15), negative = nans;
    for (int i = 0; i < 4; i++)
        negative |= (classes >> (5 - i) & 1) << i;
    Number magnitude =
        integer_binary(builder, LLVMAnd, bits, a, number_constant(((uint64_t)1 << (bits - 1)) - 1));
    Word if_negative = magnitude_is(builder, bits, magnitude, negative);
    Word if_positive = magnitude_is(builder, bits, magnitude, positive);
    Number top = bits == 64 ? number_of(a.high) : a;
    return alu_choose(
        builder, integer_compare(builder, LLVMIntSLT, min_int(bits, 32), top, number_constant(0)),
        if_negative, if_positive);
}
