#include "isa/vliw/compiler/graph/known_bits.h"

static int leading_ones(uint32_t bits) {
    return bits == UINT32_MAX ? 32 : __builtin_clz(~bits);
}

static int trailing_ones(uint32_t bits) {
    return bits == UINT32_MAX ? 32 : __builtin_ctz(~bits);
}

// The buffer that describes the launch holds group sizes, which are small.
static uint32_t uniform_zeros(Word word) {
    enum { GROUP_SIZE_BITS = 11 };
    return word.id / 4 == VLIW_CB0_LOCAL_SIZE ? ~low_bits(GROUP_SIZE_BITS) : 0;
}

uint32_t known_zeros(const OpGraph *graph, Word word) {
    if (!word_is_plain(word))
        return 0;
    if (word.kind == WORD_UNIFORM)
        return uniform_zeros(word);
    return word_is_constant(word) ? ~word.id : graph->values.items[word_reads(word)].zeros;
}

int known_sign_bits(const OpGraph *graph, Word word) {
    if (!word_is_plain(word))
        return 1;
    int known = word_is_constant(word) ? leading_ones(word.id)
                                       : graph->values.items[word_reads(word)].sign_bits;
    return max_int(known, leading_ones(known_zeros(graph, word)));
}

int known_width(const OpGraph *graph, Word word) {
    return 32 - leading_ones(known_zeros(graph, word));
}

void known_bits_limit(OpGraph *graph, Word word, int width, bool is_signed) {
    if (!word_reads(word))
        return;
    ValueInfo *value = &graph->values.items[word.id];
    if (is_signed)
        value->sign_bits = max_int(value->sign_bits, 33 - width);
    else
        value->zeros |= ~low_bits(width);
}

static uint32_t zeros_of_product(uint32_t a, uint32_t b) {
    return ~low_bits(64 - leading_ones(a) - leading_ones(b)) |
           low_bits(trailing_ones(a) + trailing_ones(b));
}

static uint32_t zeros_of_sum(uint32_t a, uint32_t b) {
    if ((a | b) == UINT32_MAX) // no carries
        return a & b;
    uint64_t most = (uint64_t)~a + ~b;
    return ~low_bits(64 - __builtin_clzll(most)) | low_bits(trailing_ones(a & b));
}

static uint32_t derive_zeros(const Operation *op, const uint32_t *zeros) {
    bool by_constant = op->word_count > 1 && word_is_constant(op->words[1]);
    int shift = by_constant ? (int)(op->words[1].id & 31) : 0;
    switch (op->opcode) {
    case VLIW_AND_INT:
        return zeros[0] | zeros[1];
    case VLIW_OR_INT:
    case VLIW_XOR_INT:
    case VLIW_MIN_INT:
    case VLIW_MAX_INT:
    case VLIW_MAX_UINT:
        return zeros[0] & zeros[1];
    case VLIW_MIN_UINT:
        return ~low_bits(32 - max_int(leading_ones(zeros[0]), leading_ones(zeros[1])));
    case VLIW_ADD_INT:
        return zeros_of_sum(zeros[0], zeros[1]);
    case VLIW_SUB_INT:
        return low_bits(trailing_ones(zeros[0] & zeros[1]));
    case VLIW_MULLO_INT:
        return zeros_of_product(zeros[0], zeros[1]);
    case VLIW_MUL_UINT24:
        return zeros_of_product(zeros[0] | ~low_bits(24), zeros[1] | ~low_bits(24));
    case VLIW_MULHI_UINT:
        return ~low_bits(max_int(32 - leading_ones(zeros[0]) - leading_ones(zeros[1]), 0));
    case VLIW_LSHL:
        return by_constant ? zeros[0] << shift | low_bits(shift)
                           : low_bits(trailing_ones(zeros[0]));
    case VLIW_LSHR:
        return by_constant ? ~(~zeros[0] >> shift) : ~low_bits(32 - leading_ones(zeros[0]));
    case VLIW_BFE_UINT:
        return word_is_constant(op->words[2]) ? ~low_bits((int)(op->words[2].id & 31)) : 0;
    case VLIW_ADDC_UINT:
    case VLIW_SUBB_UINT:
        return ~1U;
    case VLIW_BCNT_INT:
        return ~low_bits(6);
    case VLIW_F32_TO_F16:
        return ~low_bits(16);
    case VLIW_CNDE:
    case VLIW_CNDGT:
    case VLIW_CNDGE:
    case VLIW_CNDE_INT:
    case VLIW_CNDGT_INT:
    case VLIW_CNDGE_INT:
    case VLIW_BFI_INT:
        return zeros[1] & zeros[2];
    default:
        return 0;
    }
}

static int derive_sign_bits(const Operation *op, const int *signs) {
    switch (op->opcode) {
    case VLIW_SETE_DX10:
    case VLIW_SETNE_DX10:
    case VLIW_SETGT_DX10:
    case VLIW_SETGE_DX10:
    case VLIW_SETE_INT:
    case VLIW_SETNE_INT:
    case VLIW_SETGT_INT:
    case VLIW_SETGE_INT:
    case VLIW_SETGT_UINT:
    case VLIW_SETGE_UINT:
        return 32;
    case VLIW_NOT_INT:
        return signs[0];
    case VLIW_AND_INT:
    case VLIW_OR_INT:
    case VLIW_XOR_INT:
    case VLIW_MIN_INT:
    case VLIW_MAX_INT:
        return min_int(signs[0], signs[1]);
    case VLIW_ADD_INT:
    case VLIW_SUB_INT:
        return min_int(signs[0], signs[1]) - 1;
    case VLIW_ASHR:
        return signs[0] + (word_is_constant(op->words[1]) ? (int)(op->words[1].id & 31) : 0);
    case VLIW_BFE_INT:
        return word_is_constant(op->words[2]) ? 33 - (int)(op->words[2].id & 31) : 1;
    case VLIW_CNDE:
    case VLIW_CNDGT:
    case VLIW_CNDGE:
    case VLIW_CNDE_INT:
    case VLIW_CNDGT_INT:
    case VLIW_CNDGE_INT:
        return min_int(signs[1], signs[2]);
    default:
        return 1;
    }
}

void known_bits_derive(OpGraph *graph, int value) {
    ValueInfo *known = &graph->values.items[value];
    const Operation *op = known->definition;
    uint32_t zeros[3] = {0};
    int signs[3] = {1, 1, 1};
    for (int i = 0; i < min_int(op->word_count, 3); i++) {
        zeros[i] = known_zeros(graph, op->words[i]);
        signs[i] = known_sign_bits(graph, op->words[i]);
    }
    known->zeros |= derive_zeros(op, zeros);
    known->sign_bits = max_int(known->sign_bits, min_int(derive_sign_bits(op, signs), 32));
}
