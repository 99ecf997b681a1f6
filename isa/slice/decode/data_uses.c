// Finds what each load's value is used for, by walking back from the addresses.
#include "isa/slice/decode/decoder.h"

#include <math.h>

enum { LARGEST_ELEMENT_BYTES = 16, NARROW_BITS = 16 };

typedef struct {
    int slot;
    DataUse use;
    int row_counter, row_scale;
} UsedSlot;

static bool is_constant(const Slice *slice, int slot, uint64_t least, uint64_t most) {
    const SliceSlot *found = &slice->slots.items[slot];
    return found->is_known && found->constant >= least && found->constant <= most;
}

// Whether the value has a part that tells threads apart, whatever the data.
static bool is_position(const Slice *slice, int slot, int depth) {
    Dependence origin = slice_origin(slice, slot);
    if (!(origin.sources & FROM_DATA))
        return origin.sources;
    const SliceOp *op = slice_op(slice, slot);
    bool is_sum =
        op && (op->kind == SLICE_ADD || op->kind == SLICE_COPY || op->kind == SLICE_SIGN_EXTEND);
    return is_sum && depth > 0 &&
           (is_position(slice, op->operands[0], depth - 1) ||
            is_position(slice, op->operands[1], depth - 1));
}

// The use of one operand, given that of the result.
static DataUse use_of_operand(const Slice *slice, const SliceOp *op, int side, DataUse use) {
    enum { DEEPEST_SUM = 4 };
    int other = op->operands[side == 0];
    if (use == USE_BITS || use == USE_ROW_START)
        return use;
    switch (op->kind) {
    case SLICE_ADD:
    case SLICE_SUBTRACT:
        if (use == USE_POINTER && side == 0)
            return USE_POINTER;
        return is_position(slice, other, DEEPEST_SUM) ? USE_SHIFT : min_int(use, USE_INDEX);
    case SLICE_MULTIPLY: // what is scaled by more than an element picks a row
        return is_constant(slice, other, 0, LARGEST_ELEMENT_BYTES) || is_position(slice, other, 0)
                   ? min_int(use, USE_INDEX)
                   : USE_INDEX;
    case SLICE_SHIFT_LEFT:
        return side ? USE_BITS
               : is_constant(slice, other, 0, __builtin_ctz(LARGEST_ELEMENT_BYTES))
                   ? min_int(use, USE_INDEX)
                   : USE_INDEX;
    case SLICE_SHIFT_RIGHT:
    case SLICE_SHIFT_RIGHT_SIGNED:
        return side || is_constant(slice, other, op->operand_bits - NARROW_BITS, 64) ? USE_BITS
                                                                                     : use;
    case SLICE_AND:
        return is_constant(slice, other, UINT64_C(1) << 24, UINT64_MAX) ? use : USE_BITS;
    case SLICE_REMAINDER_SIGNED:
    case SLICE_REMAINDER_UNSIGNED:
        return side ? use : USE_BITS;
    case SLICE_COPY:
    case SLICE_SIGN_EXTEND:
        return min_int(op->bits, op->operand_bits) <= 8 ? USE_BITS : use;
    case SLICE_SELECT:
        return side ? use : USE_BITS;
    default:
        return use;
    }
}

static bool counts_through_data(const Slice *slice, int slot) {
    const SlicePhi *phi = slice_phi(slice, slot);
    if (!phi->is_induction)
        return false;
    const SliceLoop *loop = &slice->loops[slice->graph.nodes[slice->slots.items[slot].block].loop];
    for (int i = 0; i < loop->tests.count && !loop->is_remainder; i++)
        if (loop->tests.items[i].is_linear &&
            slice_origin(slice, loop->tests.items[i].slot).sources & FROM_DATA)
            return true;
    return false;
}

void find_data_uses(SliceDecoder *decoder) {
    const Slice *slice = decoder->slice;
    uint8_t *seen =
        ARENA_ARRAY(decoder->scratch, uint8_t, slice->slots.count); // a bit for each use
    ARRAY(UsedSlot) work = {0};
    for (int i = 0; i < slice->accesses.count; i++)
        ARRAY_PUSH(decoder->scratch, &work,
                   (UsedSlot){slice->accesses.items[i].address, USE_POINTER, NO_SLOT, 1});
    while (work.count) {
        UsedSlot at = work.items[--work.count];
        if (!(slice_origin(slice, at.slot).sources & FROM_DATA) || seen[at.slot] >> at.use & 1)
            continue;
        seen[at.slot] |= 1 << at.use;
        SliceOp *op = slice_op(slice, at.slot);
        if (op && op_accesses_memory(op)) {
            if (at.use > op->use && op->bits > 8) {
                op->use = at.use;
                op->row_counter = at.row_counter;
                op->row_scale = at.row_scale;
            }
            continue;
        }
        IntList operands = slice_operands(slice, at.slot);
        if (!op && at.use != USE_BITS && counts_through_data(slice, at.slot))
            at = (UsedSlot){at.slot, USE_ROW_START, at.slot, 1};
        if (op && at.use == USE_ROW_START)
            at.row_scale = (int)fmin(at.row_scale * slice_constant_factor(slice, op), INT32_MAX);
        for (int k = 0; k < operands.count; k++)
            if (operands.items[k] != NO_SLOT)
                ARRAY_PUSH(decoder->scratch, &work,
                           (UsedSlot){operands.items[k],
                                      op ? use_of_operand(slice, op, k, at.use) : at.use,
                                      at.row_counter, at.row_scale});
    }
}
