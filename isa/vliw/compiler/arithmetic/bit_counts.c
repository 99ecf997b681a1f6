// Counting, reversing and rotating bits.
#include "isa/vliw/compiler/arithmetic/arithmetic.h"

Word bits_population(OpBuilder *builder, int bits, Number a) {
    a = integer_normalize(builder, a, bits, false);
    Word count = alu1(builder, VLIW_BCNT_INT, a.low);
    return bits > 32 ? alu2(builder, VLIW_ADD_INT, count, alu1(builder, VLIW_BCNT_INT, a.high))
                     : count;
}

// The search gives all ones for a word of zeros, which as an unsigned number loses every minimum.
static Word zeros_before_a_one(OpBuilder *builder, VliwOpcode search, Word first, Word second) {
    Word in_first = alu1(builder, search, first);
    if (second.kind == WORD_NONE)
        return in_first;
    Word in_second = alu_with(builder, VLIW_OR_INT, alu1(builder, search, second), 32);
    return alu2(builder, VLIW_MIN_UINT, in_first, in_second);
}

Word bits_leading_zeros(OpBuilder *builder, int bits, Number a) {
    a = integer_normalize(builder, a, bits, false);
    int whole = bits > 32 ? 64 : 32;
    Word count = bits > 32 ? zeros_before_a_one(builder, VLIW_FFBH_UINT, a.high, a.low)
                           : zeros_before_a_one(builder, VLIW_FFBH_UINT, a.low, (Word){0});
    return alu_with(builder, VLIW_ADD_INT, alu_with(builder, VLIW_MIN_UINT, count, whole),
                    bits - whole);
}

Word bits_trailing_zeros(OpBuilder *builder, int bits, Number a) {
    Word count = zeros_before_a_one(builder, VLIW_FFBL_INT, a.low, bits > 32 ? a.high : (Word){0});
    return alu_with(builder, VLIW_MIN_UINT, count, bits);
}

static Word reverse_word(OpBuilder *builder, Word word) {
    return alu1(builder, VLIW_BFREV_INT, word);
}

static Word swap_word(OpBuilder *builder, Word word) {
    Word by_8 = alu3(builder, VLIW_BIT_ALIGN_INT, word, word, word_int(8));
    Word by_24 = alu3(builder, VLIW_BIT_ALIGN_INT, word, word, word_int(24));
    return alu3(builder, VLIW_BFI_INT, word_int(0x00FF00FF), by_24, by_8);
}

static Number mirror(OpBuilder *builder, Word (*mirror_word)(OpBuilder *, Word), int bits,
                     Number a) {
    int whole = bits > 32 ? 64 : 32;
    Word low = mirror_word(builder, a.low);
    Number mirrored = bits > 32 ? (Number){mirror_word(builder, a.high), low} : number_of(low);
    return integer_binary(builder, LLVMLShr, whole, mirrored,
                          number_constant((uint64_t)(whole - bits)));
}

Number bits_reverse(OpBuilder *builder, int bits, Number a) {
    return mirror(builder, reverse_word, bits, a);
}

Number bits_swap_bytes(OpBuilder *builder, int bits, Number a) {
    return mirror(builder, swap_word, bits, a);
}

static Word funnel_words(OpBuilder *builder, bool left, Word high, Word low, Word count) {
    if (!left)
        return alu3(builder, VLIW_BIT_ALIGN_INT, high, low, count);
    if (word_is_constant(count) && count.id % 32 == 0)
        return high;
    // Left by n is right by 32 - n, but for n = 0: so go right by 1, and then by 31 - n.
    if (word_is_constant(count) || word_equal(high, low))
        return alu3(builder, VLIW_BIT_ALIGN_INT, high, low,
                    alu2(builder, VLIW_SUB_INT, word_int(32), count));
    Word upper = alu_with(builder, VLIW_LSHR, high, 1);
    Word lower = alu3(builder, VLIW_BIT_ALIGN_INT, high, low, word_int(1));
    return alu3(builder, VLIW_BIT_ALIGN_INT, upper, lower, alu1(builder, VLIW_NOT_INT, count));
}

// Of the four words, bit 5 of the count picks the three that the result comes from.
static Number funnel_pairs(OpBuilder *builder, bool left, Number high, Number low, Word count) {
    Word words[4] = {low.low, low.high, high.low, high.high}, used[3];
    Word far = alu_with(builder, VLIW_AND_INT, count, 32);
    for (int i = 0; i < 3; i++)
        used[i] = alu_choose(builder, far, words[i + !left], words[i + left]);
    Word lower = funnel_words(builder, left, used[1], used[0], count);
    return (Number){lower, funnel_words(builder, left, used[2], used[1], count)};
}

Number bits_funnel_shift(OpBuilder *builder, bool left, int bits, Number high, Number low,
                         Number count) {
    if (bits == 32)
        return number_of(funnel_words(builder, left, high.low, low.low, count.low));
    if (bits == 64)
        return funnel_pairs(builder, left, high, low, count.low);
    Number width = number_constant((uint64_t)bits);
    count = integer_binary(builder, LLVMURem, bits, count, width);
    Number rest = integer_binary(builder, LLVMSub, bits, width, count);
    int whole = bits > 32 ? 64 : 32;
    Number upper = integer_binary(builder, LLVMShl, whole, high,
                                  integer_normalize(builder, left ? count : rest, bits, false));
    Number lower =
        integer_binary(builder, LLVMLShr, whole, integer_normalize(builder, low, bits, false),
                       integer_normalize(builder, left ? rest : count, bits, false));
    return integer_binary(builder, LLVMOr, bits, upper, lower);
}
