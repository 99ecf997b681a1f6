#include "isa/vliw/compiler/variables/constants.h"

#include "isa/vliw/machine/usage.h"

bool constants_is_inline(const Operation *op, Word constant, bool *negated) {
    *negated = (op_flags(op) & (OP_FLOAT_IN | OP_DOUBLE)) == OP_FLOAT_IN &&
               (constant.id == float_bits(-1) || constant.id == float_bits(-0.5F));
    return *negated || vliw_is_inline(constant.id);
}

static bool fits_among(uint32_t *taken, int *count, int limit, uint32_t key) {
    for (int i = 0; i < *count; i++)
        if (taken[i] == key)
            return true;
    if (*count == limit)
        return false;
    taken[(*count)++] = key;
    return true;
}

VliwWhy constants_add(BundleConstants *constants, const Operation *op, Word word) {
    bool negated;
    if (word.kind == WORD_UNIFORM && !fits_among(constants->halves, &constants->half_count,
                                                 COUNT_OF(constants->halves), word.id / 2))
        return WHY_CONSTANTS;
    if (word_is_constant(word) && !constants_is_inline(op, word, &negated) &&
        !fits_among(constants->literals, &constants->literal_count, VLIW_MAX_LITERALS, word.id))
        return WHY_LITERALS;
    return WHY_UNRECORDED;
}
