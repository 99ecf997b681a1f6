// Finds the values that each trip of a loop moves by the same amount. Only those can be carried
// over trips that are not run.
#include "isa/slice/decode/decoder.h"

enum { DEEPEST_EXPRESSION = 12 };

// How a value moves from trip to trip. The degree of a product is the sum of its factors'.
typedef enum { DEGREE_INVARIANT, DEGREE_LINEAR, DEGREE_OTHER } Degree;

// Structuring leaves phis that only hand one value on.
static int skip_copies(const Slice *slice, int slot) {
    while (slice_phi(slice, slot) &&
           !flow_graph_is_header(&slice->graph, slice->slots.items[slot].block)) {
        IntList sources = slice_operands(slice, slot);
        int only = NO_SLOT;
        for (int k = 0; k < sources.count; k++) {
            if (only != NO_SLOT && sources.items[k] != NO_SLOT && sources.items[k] != only)
                return slot;
            only = sources.items[k] == NO_SLOT ? only : sources.items[k];
        }
        if (only == NO_SLOT)
            return slot;
        slot = only;
    }
    return slot;
}

static Degree degree_of(const Slice *slice, int loop, int slot, int depth) {
    if (slot == NO_SLOT)
        return DEGREE_INVARIANT;
    slot = skip_copies(slice, slot);
    int block = slice->slots.items[slot].block;
    if (block == NO_NODE || !flow_graph_loop_holds(&slice->graph, loop, block))
        return DEGREE_INVARIANT;
    const SliceOp *op = slice_op(slice, slot);
    if (!op)
        return block == slice->graph.loops.items[loop].header &&
                       slice_phi(slice, slot)->is_induction
                   ? DEGREE_LINEAR
                   : DEGREE_OTHER;
    bool is_steady_load =
        op->kind == SLICE_LOAD && !space_is_on_chip(slice->accesses.items[op->access].space);
    if (depth == DEEPEST_EXPRESSION ||
        (op->kind >= SLICE_UNKNOWN && op->kind < SLICE_COPY && !is_steady_load))
        return DEGREE_OTHER;
    Degree in[3];
    for (int k = 0; k < 3; k++) {
        in[k] = degree_of(slice, loop, op->operands[k], depth + 1);
        if (in[k] == DEGREE_OTHER)
            return DEGREE_OTHER;
    }
    switch (op->kind) {
    case SLICE_COPY:
    case SLICE_SIGN_EXTEND:
    case SLICE_FROM_SIGNED:
    case SLICE_FROM_UNSIGNED:
    case SLICE_ADD:
    case SLICE_SUBTRACT:
    case SLICE_FLOAT_ADD:
    case SLICE_FLOAT_SUBTRACT:
        return max_int(in[0], in[1]);
    case SLICE_MULTIPLY:
    case SLICE_FLOAT_MULTIPLY:
        return in[0] + in[1];
    case SLICE_SHIFT_LEFT:
        return in[1] ? DEGREE_OTHER : in[0];
    default:
        return in[0] || in[1] || in[2] ? DEGREE_OTHER : DEGREE_INVARIANT;
    }
}

bool moves_linearly(const Slice *slice, int loop, int slot) {
    return degree_of(slice, loop, slot, 0) != DEGREE_OTHER;
}

// Whether `next` is the phi plus amounts that don't change. It notes a lone amount in the phi.
static bool adds_to_phi(const Slice *slice, int loop, SlicePhi *phi, int next) {
    for (int terms = 0; next != NO_SLOT; terms++) {
        next = skip_copies(slice, next);
        const SliceOp *op = slice_op(slice, next);
        if (!op)
            return next == phi->result;
        bool adds = op->kind == SLICE_ADD || op->kind == SLICE_FLOAT_ADD;
        bool subtracts = op->kind == SLICE_SUBTRACT || op->kind == SLICE_FLOAT_SUBTRACT;
        bool is_float = op->kind == SLICE_FLOAT_ADD || op->kind == SLICE_FLOAT_SUBTRACT;
        if (!(adds || subtracts) || is_float != phi->is_float)
            return false;
        int amount = !adds || degree_of(slice, loop, op->operands[1], 0) == DEGREE_INVARIANT;
        if (degree_of(slice, loop, op->operands[amount], 0) != DEGREE_INVARIANT)
            return false;
        phi->step = terms == 0 && adds ? op->operands[amount] : NO_SLOT;
        next = op->operands[!amount];
    }
    return false;
}

void find_inductions(SliceDecoder *decoder) {
    const Slice *slice = decoder->slice;
    for (int loop = 0; loop < slice->graph.loops.count; loop++) {
        int header = slice->graph.loops.items[loop].header;
        IntList from = slice->graph.nodes[header].predecessors;
        for (int i = 0; i < slice->blocks[header].phis.count; i++) {
            SlicePhi *phi = &slice->blocks[header].phis.items[i];
            int latches = 0, next = NO_SLOT;
            for (int k = 0; k < from.count; k++) {
                if (flow_graph_loop_holds(&slice->graph, loop, from.items[k]) &&
                    phi->sources[k] != next) {
                    next = phi->sources[k];
                    latches++;
                }
            }
            phi->is_induction = latches == 1 && adds_to_phi(slice, loop, phi, next);
        }
    }
}
