#include "isa/vliw/compiler/graph/simplify.h"

#include "isa/vliw/compiler/graph/known_bits.h"
#include "isa/vliw/machine/evaluate.h"

static const Word unchanged = {0};

static const Operation *from(const OpBuilder *builder, Word word, VliwOpcode opcode) {
    return graph_defined_by(builder->graph, word, opcode);
}

static const Operation *from_constant(const OpBuilder *builder, Word word, VliwOpcode opcode) {
    const Operation *op = from(builder, word, opcode);
    return op && word_is_constant(op->words[1]) ? op : NULL;
}

// The mask behind a word that is 1 where the mask is true and 0 elsewhere.
static Word mask_of_flag(const OpBuilder *builder, Word word) {
    const Operation *flag = from(builder, word, VLIW_AND_INT);
    bool is_flag = flag && word_is(flag->words[1], 1) && known_mask(builder->graph, flag->words[0]);
    return is_flag ? flag->words[0] : unchanged;
}

static Word simplify_add(OpBuilder *builder, Word a, Word b) {
    if (word_is(b, 0))
        return a;
    const Operation *inner = from_constant(builder, a, VLIW_ADD_INT);
    if (inner && word_is_constant(b))
        return alu_with(builder, VLIW_ADD_INT, inner->words[0], inner->words[1].id + b.id);
    Word sides[2] = {a, b};
    for (int i = 0; i < 2; i++) {
        Word mask = mask_of_flag(builder, sides[i]);
        const Operation *negation = from(builder, sides[i], VLIW_SUB_INT);
        if (mask.kind != WORD_NONE)
            return alu2(builder, VLIW_SUB_INT, sides[1 - i], mask);
        if (negation && word_is(negation->words[0], 0))
            return alu2(builder, VLIW_SUB_INT, sides[1 - i], negation->words[1]);
    }
    return unchanged;
}

static Word simplify_subtract(OpBuilder *builder, Word a, Word b) {
    if (word_is_constant(b))
        return alu_with(builder, VLIW_ADD_INT, a, -(int64_t)b.id);
    if (word_equal(a, b))
        return word_int(0);
    Word mask = mask_of_flag(builder, b);
    return mask.kind != WORD_NONE ? alu2(builder, VLIW_ADD_INT, a, mask) : unchanged;
}

static Word simplify_multiply(OpBuilder *builder, VliwOpcode opcode, Word a, Word b) {
    const OpGraph *graph = builder->graph;
    bool low_24 = known_width(graph, a) <= 24 && known_width(graph, b) <= 24;
    if (word_is(b, 0))
        return b;
    if (opcode == VLIW_MULHI_UINT) {
        if (known_width(graph, a) + known_width(graph, b) <= 32 || word_is(b, 1))
            return word_int(0);
        return low_24 ? alu2(builder, VLIW_MULHI_UINT24, a, b) : unchanged;
    }
    if (opcode != VLIW_MULLO_INT)
        return unchanged;
    if (word_is_constant(b) && __builtin_popcount(b.id) == 1)
        return alu_with(builder, VLIW_LSHL, a, __builtin_ctz(b.id));
    if (low_24)
        return alu2(builder, VLIW_MUL_UINT24, a, b);
    if (known_sign_bits(graph, a) > 8 && known_sign_bits(graph, b) > 8 &&
        vliw_op_slots(VLIW_MUL_INT24, graph->target) != SLOTS_ABSENT)
        return alu2(builder, VLIW_MUL_INT24, a, b);
    return unchanged;
}

static Word simplify_and(OpBuilder *builder, Word a, Word b) {
    const OpGraph *graph = builder->graph;
    if (word_equal(a, b))
        return a;
    if (!word_is_constant(b)) {
        // Where the other is a mask, a choice saves the NOT.
        const Operation *not_a = from(builder, a, VLIW_NOT_INT),
                        *not_b = from(builder, b, VLIW_NOT_INT);
        if (not_a && known_mask(graph, a))
            return alu3(builder, VLIW_CNDE_INT, not_a->words[0], b, word_int(0));
        if (not_b && known_mask(graph, b))
            return alu3(builder, VLIW_CNDE_INT, not_b->words[0], a, word_int(0));
        return unchanged;
    }
    if ((b.id | known_zeros(graph, a)) == UINT32_MAX)
        return a;
    const Operation *inner = from_constant(builder, a, VLIW_AND_INT);
    if (inner)
        return alu_with(builder, VLIW_AND_INT, inner->words[0], inner->words[1].id & b.id);
    const Operation *shift = from(builder, a, VLIW_LSHR);
    if (shift && b.id && (b.id & (b.id + 1)) == 0)
        return alu3(builder, VLIW_BFE_UINT, shift->words[0], shift->words[1],
                    word_int(__builtin_popcount(b.id)));
    return unchanged;
}

// (x & m) | (y & ~m), with the masked x as `a`.
static Word insert_from_or(OpBuilder *builder, Word a, Word b) {
    const Operation *kept = from(builder, a, VLIW_AND_INT), *rest = from(builder, b, VLIW_AND_INT);
    for (int i = 0; kept && rest && i < 4; i++) {
        Word mask = kept->words[i / 2], other = rest->words[i % 2];
        const Operation *inverse = from(builder, other, VLIW_NOT_INT);
        if (inverse ? word_equal(inverse->words[0], mask)
                    : word_is_constant(mask) && word_is(other, ~mask.id))
            return alu3(builder, VLIW_BFI_INT, mask, kept->words[1 - i / 2],
                        rest->words[1 - i % 2]);
    }
    return unchanged;
}

// ((x ^ y) & m) ^ y, with y as `b`.
static Word insert_from_xor(OpBuilder *builder, Word a, Word b) {
    const Operation *masked = from(builder, a, VLIW_AND_INT);
    for (int i = 0; masked && i < 4; i++) {
        const Operation *difference = from(builder, masked->words[i / 2], VLIW_XOR_INT);
        if (difference && word_equal(difference->words[i % 2], b))
            return alu3(builder, VLIW_BFI_INT, masked->words[1 - i / 2],
                        difference->words[1 - i % 2], b);
    }
    return unchanged;
}

// (high << (32 - n)) | (low >> n), with the left shift as `a`.
static Word align_from_or(OpBuilder *builder, Word a, Word b) {
    const Operation *left = from_constant(builder, a, VLIW_LSHL);
    const Operation *right = from_constant(builder, b, VLIW_LSHR);
    if (!left || !right || left->words[1].id + right->words[1].id != 32)
        return unchanged;
    return alu3(builder, VLIW_BIT_ALIGN_INT, left->words[0], right->words[0], right->words[1]);
}

static Word either_way(Word (*match)(OpBuilder *, Word, Word), OpBuilder *builder, Word a, Word b) {
    Word found = match(builder, a, b);
    return found.kind != WORD_NONE ? found : match(builder, b, a);
}

static Word simplify_or(OpBuilder *builder, Word a, Word b) {
    if (word_is(b, 0) || word_equal(a, b))
        return a;
    if (word_is(b, UINT32_MAX))
        return b;
    Word found = either_way(insert_from_or, builder, a, b);
    return found.kind != WORD_NONE ? found : either_way(align_from_or, builder, a, b);
}

static Word simplify_xor(OpBuilder *builder, Word a, Word b) {
    if (word_is(b, 0))
        return a;
    if (word_is(b, UINT32_MAX))
        return alu1(builder, VLIW_NOT_INT, a);
    return word_equal(a, b) ? word_int(0) : either_way(insert_from_xor, builder, a, b);
}

static Word simplify_not(OpBuilder *builder, Word a) {
    // The opposite of a > b is b >= a, but not for floats, which may be NaN.
    static const VliwOpcode opposites[][2] = {{VLIW_SETE_INT, VLIW_SETNE_INT},
                                              {VLIW_SETE_DX10, VLIW_SETNE_DX10},
                                              {VLIW_SETGT_INT, VLIW_SETGE_INT},
                                              {VLIW_SETGT_UINT, VLIW_SETGE_UINT}};
    for (int i = 0; i < 2 * COUNT_OF(opposites); i++) {
        const Operation *comparison = from(builder, a, opposites[i / 2][i % 2]);
        if (comparison)
            return alu2(builder, opposites[i / 2][1 - i % 2], comparison->words[1],
                        comparison->words[0]);
    }
    const Operation *inner = from(builder, a, VLIW_NOT_INT);
    return inner ? inner->words[0] : unchanged;
}

static Word simplify_shift(OpBuilder *builder, VliwOpcode opcode, Word a, Word count) {
    const Operation *masked = from_constant(builder, count, VLIW_AND_INT);
    if (masked && (masked->words[1].id & 31) == 31)
        return alu2(builder, opcode, a, masked->words[0]);
    if (word_is(a, 0) || word_is(count, 0))
        return a;
    if (!word_is_constant(count))
        return unchanged;
    if (count.id > 31)
        return alu_with(builder, opcode, a, count.id & 31);
    if (opcode == VLIW_ASHR && known_mask(builder->graph, a))
        return a;
    if (opcode == VLIW_ASHR && known_width(builder->graph, a) < 32)
        return alu2(builder, VLIW_LSHR, a, count);
    const Operation *same = from_constant(builder, a, opcode);
    if (same && same->words[1].id + count.id < 32)
        return alu_with(builder, opcode, same->words[0], same->words[1].id + count.id);
    const Operation *left = from_constant(builder, a, VLIW_LSHL);
    if (left && opcode != VLIW_LSHL && left->words[1].id <= count.id)
        return alu3(builder, opcode == VLIW_ASHR ? VLIW_BFE_INT : VLIW_BFE_UINT, left->words[0],
                    word_int(count.id - left->words[1].id), word_int(32 - count.id));
    return unchanged;
}

static Word simplify_extract(OpBuilder *builder, VliwOpcode opcode, const Word *words) {
    if (!word_is_constant(words[1]) || !word_is_constant(words[2]))
        return unchanged;
    int offset = (int)(words[1].id & 31), width = (int)(words[2].id & 31);
    if (width == 0)
        return word_int(0);
    if (offset + width >= 32)
        return alu_with(builder, opcode == VLIW_BFE_INT ? VLIW_ASHR : VLIW_LSHR, words[0], offset);
    if (offset)
        return unchanged;
    if (opcode == VLIW_BFE_UINT)
        return alu_with(builder, VLIW_AND_INT, words[0], low_bits(width));
    return known_sign_bits(builder->graph, words[0]) > 32 - width ? words[0] : unchanged;
}

// The choosing operations compare with zero by themselves.
static Word choose_by_comparison(OpBuilder *builder, Word condition, Word if_true, Word if_false) {
    static const struct {
        VliwOpcode comparison;
        int constant_source;
        uint32_t constant;
        VliwOpcode choice;
        bool negates, swaps;
    } forms[] = {
        {VLIW_SETE_INT, 1, 0, VLIW_CNDE_INT, false, false},
        {VLIW_SETNE_INT, 1, 0, VLIW_CNDE_INT, false, true},
        {VLIW_SETGT_INT, 1, 0, VLIW_CNDGT_INT, false, false},
        {VLIW_SETGT_INT, 1, UINT32_MAX, VLIW_CNDGE_INT, false, false},
        {VLIW_SETGT_INT, 0, 0, VLIW_CNDGE_INT, false, true},
        {VLIW_SETGT_INT, 0, 1, VLIW_CNDGT_INT, false, true},
        {VLIW_SETGE_INT, 1, 0, VLIW_CNDGE_INT, false, false},
        {VLIW_SETGE_INT, 0, 0, VLIW_CNDGT_INT, false, true},
        {VLIW_SETE_DX10, 1, 0, VLIW_CNDE, false, false},
        {VLIW_SETNE_DX10, 1, 0, VLIW_CNDE, false, true},
        {VLIW_SETGT_DX10, 1, 0, VLIW_CNDGT, false, false},
        {VLIW_SETGT_DX10, 0, 0, VLIW_CNDGT, true, false},
        {VLIW_SETGE_DX10, 1, 0, VLIW_CNDGE, false, false},
        {VLIW_SETGE_DX10, 0, 0, VLIW_CNDGE, true, false},
    };
    for (int i = 0; i < COUNT_OF(forms); i++) {
        const Operation *comparison = from(builder, condition, forms[i].comparison);
        if (!comparison || !word_is(comparison->words[forms[i].constant_source], forms[i].constant))
            continue;
        Word tested = comparison->words[1 - forms[i].constant_source];
        if (tested.absolute)
            continue;
        return alu3(builder, forms[i].choice, forms[i].negates ? word_negated(tested) : tested,
                    forms[i].swaps ? if_false : if_true, forms[i].swaps ? if_true : if_false);
    }
    return unchanged;
}

// A float comparison can give 1.0 or 0.0 by itself.
static Word comparison_as_float(OpBuilder *builder, Word mask) {
    static const VliwOpcode forms[][2] = {{VLIW_SETE_DX10, VLIW_SETE},
                                          {VLIW_SETNE_DX10, VLIW_SETNE},
                                          {VLIW_SETGT_DX10, VLIW_SETGT},
                                          {VLIW_SETGE_DX10, VLIW_SETGE}};
    for (int i = 0; i < COUNT_OF(forms); i++) {
        const Operation *comparison = from(builder, mask, forms[i][0]);
        if (comparison)
            return alu2(builder, forms[i][1], comparison->words[0], comparison->words[1]);
    }
    return unchanged;
}

static Word simplify_choice(OpBuilder *builder, Word condition, Word if_true, Word if_false) {
    const OpGraph *graph = builder->graph;
    if (word_is_constant(condition))
        return condition.id ? if_true : if_false;
    if (word_equal(if_true, if_false))
        return if_true;
    if (!known_mask(graph, condition))
        return unchanged;
    const Operation *negation = from(builder, condition, VLIW_NOT_INT);
    if (negation)
        return alu_choose(builder, negation->words[0], if_false, if_true);
    if (word_is(if_true, UINT32_MAX) && word_is(if_false, 0))
        return condition;
    Word found = choose_by_comparison(builder, condition, if_true, if_false);
    if (found.kind == WORD_NONE && word_is(if_true, float_bits(1)) && word_is(if_false, 0))
        found = comparison_as_float(builder, condition);
    if (found.kind != WORD_NONE)
        return found;
    // As AND and OR, chains of conditions can be rebalanced.
    if (word_is(if_false, 0) && word_is_plain(if_true) && !from(builder, if_true, VLIW_NOT_INT))
        return alu2(builder, VLIW_AND_INT, condition, if_true);
    if (word_is(if_true, UINT32_MAX) && word_is_plain(if_false))
        return alu2(builder, VLIW_OR_INT, condition, if_false);
    return unchanged;
}

static Word simplify_equality(OpBuilder *builder, bool equal, Word a, Word b) {
    Word mask = word_is(b, 0) && known_mask(builder->graph, a) ? a
                : word_is(b, 0)                                ? mask_of_flag(builder, a)
                                                               : unchanged;
    if (mask.kind != WORD_NONE)
        return equal ? alu1(builder, VLIW_NOT_INT, mask) : mask;
    if (word_equal(a, b))
        return word_int(equal ? -1 : 0);
    if (word_is_constant(b) && b.id & known_zeros(builder->graph, a))
        return word_int(equal ? 0 : -1);
    return unchanged;
}

// A byte converts in any vector slot, where a whole word needs t.
static Word simplify_to_float(OpBuilder *builder, VliwOpcode opcode, Word a) {
    const Operation *whole = from(builder, a, VLIW_F_TO_I);
    if (whole && opcode == VLIW_I_TO_F && builder->ignores_zeros_signs)
        return alu1(builder, VLIW_TRUNC, whole->words[0]);
    if (known_width(builder->graph, a) > 8)
        return unchanged;
    const Operation *field = from_constant(builder, a, VLIW_BFE_UINT);
    const Operation *top = from_constant(builder, a, VLIW_LSHR);
    const Operation *bottom = from_constant(builder, a, VLIW_AND_INT);
    if (field && word_is(field->words[2], 8) && field->words[1].id % 8 == 0)
        return alu1(builder, VLIW_UBYTE0_FLT + field->words[1].id / 8 % 4, field->words[0]);
    if (top && top->words[1].id == 24)
        return alu1(builder, VLIW_UBYTE3_FLT, top->words[0]);
    return alu1(builder, VLIW_UBYTE0_FLT,
                bottom && bottom->words[1].id == 0xFF ? bottom->words[0] : a);
}

static Word simplify_to_int(OpBuilder *builder, VliwOpcode opcode, Word a) {
    const Operation *truncation = from(builder, a, VLIW_TRUNC),
                    *floor = from(builder, a, VLIW_FLOOR);
    if (truncation)
        return alu1(builder, opcode, truncation->words[0]);
    return floor && opcode == VLIW_F_TO_I ? alu1(builder, VLIW_F_TO_I_FLOOR, floor->words[0])
                                          : unchanged;
}

static Word simplify_saturation(OpBuilder *builder, VliwOpcode opcode, Word a, Word b) {
    // With the minimum taken first, a NaN would come out as 1 and not as 0.
    bool is_minimum = opcode == VLIW_MIN_DX10;
    const Operation *inner = from(builder, a, is_minimum ? VLIW_MAX_DX10 : VLIW_MIN_DX10);
    if (inner && (is_minimum || builder->reassociates) && word_is(b, float_bits(is_minimum)) &&
        word_is(inner->words[1], float_bits(!is_minimum)))
        return builder_saturate(builder, inner->words[0]);
    return unchanged;
}

static bool fold_constants(VliwOpcode opcode, const Word *words, Word *result) {
    uint32_t sources[3] = {0}, bits;
    for (int i = 0; i < min_int(vliw_op_info(opcode)->source_count, 3); i++) {
        if (!word_is_constant(words[i]))
            return false;
        sources[i] = words[i].id;
    }
    if (!vliw_evaluate(opcode, sources, &bits))
        return false;
    *result = word_int(bits);
    return true;
}

Word simplify_alu(OpBuilder *builder, VliwOpcode opcode, const Word words[3]) {
    Word a = words[0], b = words[1], folded;
    if (fold_constants(opcode, words, &folded))
        return folded;
    switch (opcode) {
    case VLIW_MOV:
        return word_is_plain(a) ? a : unchanged;
    case VLIW_ADD_INT:
        return simplify_add(builder, a, b);
    case VLIW_SUB_INT:
        return simplify_subtract(builder, a, b);
    case VLIW_ADDC_UINT:
        return word_is(b, 0) ||
                       (known_width(builder->graph, a) < 32 && known_width(builder->graph, b) < 32)
                   ? word_int(0)
                   : unchanged;
    case VLIW_SUBB_UINT:
        return word_is(b, 0) ? b : unchanged;
    case VLIW_MULLO_INT:
    case VLIW_MULHI_INT:
    case VLIW_MULHI_UINT:
        return simplify_multiply(builder, opcode, a, b);
    case VLIW_AND_INT:
        return simplify_and(builder, a, b);
    case VLIW_OR_INT:
        return simplify_or(builder, a, b);
    case VLIW_XOR_INT:
        return simplify_xor(builder, a, b);
    case VLIW_NOT_INT:
        return simplify_not(builder, a);
    case VLIW_LSHL:
    case VLIW_LSHR:
    case VLIW_ASHR:
        return simplify_shift(builder, opcode, a, b);
    case VLIW_BFE_INT:
    case VLIW_BFE_UINT:
        return simplify_extract(builder, opcode, words);
    case VLIW_BIT_ALIGN_INT:
        if (word_is(a, 0))
            return alu2(builder, VLIW_LSHR, b, words[2]);
        return word_is_constant(words[2]) && words[2].id % 32 == 0 ? b : unchanged;
    case VLIW_CNDE_INT:
        return simplify_choice(builder, a, words[2], b);
    case VLIW_SETE_INT:
    case VLIW_SETNE_INT:
        return simplify_equality(builder, opcode == VLIW_SETE_INT, a, b);
    case VLIW_SETGT_UINT:
        return word_is(a, 0) || word_equal(a, b) ? word_int(0) : unchanged;
    case VLIW_I_TO_F:
    case VLIW_U_TO_F:
        return simplify_to_float(builder, opcode, a);
    case VLIW_F_TO_I:
    case VLIW_F_TO_U:
        return simplify_to_int(builder, opcode, a);
    case VLIW_MUL_IEEE:
        return word_is(b, float_bits(1))    ? a
               : word_is(b, float_bits(-1)) ? word_negated(a)
                                            : unchanged;
    case VLIW_MIN_DX10:
    case VLIW_MAX_DX10:
        return simplify_saturation(builder, opcode, a, b);
    default:
        return unchanged;
    }
}
