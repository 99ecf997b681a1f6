// Works out what each slot's value may depend on.
#include "estimators/probe/code/code.h"

static bool absorb(Code *code, int slot, int from, unsigned sources) {
    Origin *origin = &code->slots.items[slot].origin, before = *origin;
    origin->sources |= sources;
    if (from != NO_SLOT) {
        origin->sources |= code->slots.items[from].origin.sources;
        origin->inputs |= code->slots.items[from].origin.inputs;
    }
    return origin->sources != before.sources || origin->inputs != before.inputs;
}

static bool trace_block(Code *code, int index) {
    const CodeBlock *block = &code->blocks[index];
    unsigned looping = graph_is_header(&code->graph, index) ? FROM_LOOP : 0;
    bool changed = false;
    for (int i = 0; i < block->phis.count; i++)
        for (int k = 0; k < code->graph.nodes[index].predecessors.count; k++)
            changed |=
                absorb(code, block->phis.items[i].result, block->phis.items[i].sources[k], looping);
    for (int i = 0; i < block->ops.count; i++) {
        const Op *op = &block->ops.items[i];
        unsigned sources = op->kind == OP_UNKNOWN    ? FROM_DATA
                           : op->kind == OP_GROUP_ID ? FROM_GROUP_X << op->dimension
                           : op->kind < OP_UNKNOWN   ? FROM_THREAD
                                                     : 0;
        for (int k = 0; k < 3; k++)
            changed |= absorb(code, op->result, op->kind == OP_UNKNOWN ? NO_SLOT : op->operands[k],
                              sources);
    }
    return changed;
}

void code_trace_origins(Code *code) {
    for (int i = 0; i < min_int(code->inputs.count, TRACKED_INPUTS); i++)
        code->slots.items[code->inputs.items[i].slot].origin.inputs = UINT64_C(1) << i;
    for (bool changed = true; changed;) {
        changed = false;
        for (int position = 0; position < code->graph.order.count; position++)
            changed |= trace_block(code, code->graph.order.items[position]);
    }
}

bool origin_is_guessed(const Code *code, Origin origin) {
    for (int i = 0; i < min_int(code->inputs.count, TRACKED_INPUTS); i++)
        if (origin.inputs >> i & 1 && code->inputs.items[i].guessed)
            return true;
    return false;
}
