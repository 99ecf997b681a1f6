// Works out what each slot's value may depend on.
#include "isa/slice/decode/decoder.h"

static bool absorb(Dependence *origin, Dependence more) {
    bool grows = more.sources & ~origin->sources || more.inputs & ~origin->inputs ||
                 more.loops & ~origin->loops || more.objects & ~origin->objects;
    origin->sources |= more.sources;
    origin->inputs |= more.inputs;
    origin->loops |= more.loops;
    origin->objects |= more.objects;
    return grows;
}

// What an operation depends on besides its operands.
static Dependence own_origin(const Slice *slice, const SliceOp *op) {
    if (op_accesses_memory(op)) {
        const SliceAccess *access = &slice->accesses.items[op->access];
        // Any thread may have written local or private memory, on any trip.
        if (space_is_on_chip(access->space))
            return (Dependence){FROM_DATA | FROM_GROUP | FROM_THREAD, .loops = UINT64_MAX};
        bool is_constant = slice->objects.items[access->object].contents;
        if (op->kind != SLICE_LOAD)
            return (Dependence){.sources = FROM_DATA | FROM_THREAD};
        return is_constant ? (Dependence){0}
                           : (Dependence){FROM_DATA, .objects = index_bit(access->object)};
    }
    switch (op->kind) {
    case SLICE_LOCAL_ID:
        return (Dependence){.sources = FROM_LOCAL_X << op->dimension};
    case SLICE_GROUP_ID:
        return (Dependence){.sources = FROM_GROUP_X << op->dimension};
    case SLICE_UNKNOWN:
        return (Dependence){.sources = FROM_DATA};
    case SLICE_LANE:
    case SLICE_BALLOT:
        return (Dependence){.sources = FROM_THREAD};
    default:
        return (Dependence){0};
    }
}

static bool trace_slot(Slice *slice, int slot, Dependence own) {
    IntList operands = slice_operands(slice, slot);
    for (int k = 0; k < operands.count; k++)
        absorb(&own, slice_origin(slice, operands.items[k]));
    return absorb(&slice->slots.items[slot].origin, own);
}

static bool trace_block(Slice *slice, int index) {
    const SliceBlock *block = &slice->blocks[index];
    bool is_header = flow_graph_is_header(&slice->graph, index), changed = false;
    Dependence looping = {.loops = is_header ? index_bit(slice->graph.nodes[index].loop) : 0};
    for (int i = 0; i < block->phis.count; i++)
        changed |= trace_slot(slice, block->phis.items[i].result, looping);
    for (int i = 0; i < block->ops.count; i++)
        changed |=
            trace_slot(slice, block->ops.items[i].result, own_origin(slice, &block->ops.items[i]));
    return changed;
}

void trace_origins(Slice *slice) {
    for (int i = 0; i < min_int(slice->inputs.count, TRACKED_INPUTS); i++)
        slice->slots.items[slice->inputs.items[i].slot].origin.inputs = index_bit(i);
    for (bool changed = true; changed;) {
        changed = false;
        for (int position = 0; position < slice->graph.order.count; position++)
            changed |= trace_block(slice, slice->graph.order.items[position]);
    }
}
