// Works out what each slot's value may depend on.
#include "isa/slice/decode/decoder.h"

static bool absorb(Slice *slice, int slot, int from, unsigned sources) {
    Dependence *origin = &slice->slots.items[slot].origin, before = *origin;
    origin->sources |= sources;
    if (from != NO_SLOT) {
        origin->sources |= slice->slots.items[from].origin.sources;
        origin->inputs |= slice->slots.items[from].origin.inputs;
    }
    return origin->sources != before.sources || origin->inputs != before.inputs;
}

static bool trace_block(Slice *slice, int index) {
    const SliceBlock *block = &slice->blocks[index];
    unsigned looping = flow_graph_is_header(&slice->graph, index) ? FROM_LOOP : 0;
    bool changed = false;
    for (int i = 0; i < block->phis.count; i++)
        for (int k = 0; k < slice->graph.nodes[index].predecessors.count; k++)
            changed |= absorb(slice, block->phis.items[i].result, block->phis.items[i].sources[k],
                              looping);
    for (int i = 0; i < block->ops.count; i++) {
        const SliceOp *op = &block->ops.items[i];
        unsigned sources = op->kind == SLICE_UNKNOWN    ? FROM_DATA
                           : op->kind == SLICE_GROUP_ID ? FROM_GROUP_X << op->dimension
                           : op->kind < SLICE_UNKNOWN   ? FROM_THREAD
                                                        : 0;
        for (int k = 0; k < 3; k++)
            changed |= absorb(slice, op->result,
                              op->kind == SLICE_UNKNOWN ? NO_SLOT : op->operands[k], sources);
    }
    return changed;
}

void trace_origins(Slice *slice) {
    for (int i = 0; i < min_int(slice->inputs.count, TRACKED_INPUTS); i++)
        slice->slots.items[slice->inputs.items[i].slot].origin.inputs = UINT64_C(1) << i;
    for (bool changed = true; changed;) {
        changed = false;
        for (int position = 0; position < slice->graph.order.count; position++)
            changed |= trace_block(slice, slice->graph.order.items[position]);
    }
}
