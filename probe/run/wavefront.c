#include "probe/run/wavefront.h"

void wave_send(SliceWave *wave, int from, int to, Lanes lanes) {
    const FlowNode *node = &wave_slice(wave)->graph.nodes[to];
    int k = 0;
    while (node->predecessors.items[k] != from)
        k++;
    wave->arrivals[to][k] |= lanes;
    wave->pending[node->position / 64] |= lanes ? index_bit(node->position) : 0;
}

int wave_next_pending(const SliceWave *wave, int begin, int end) {
    for (int position = begin; position < end; position = (position | 63) + 1) {
        uint64_t later = wave->pending[position / 64] >> position % 64;
        if (later)
            return min_int(position + __builtin_ctzll(later), end);
    }
    return end;
}

// A block's phis all read their sources before any of them changes.
static void run_phis(SliceWave *wave, const SliceBlock *block, const Lanes *arrivals, int ways,
                     Lanes active) {
    Arena *arena = wave->state->arena;
    for (int i = 0; i < block->phis.count; i++) {
        const SlicePhi *phi = &block->phis.items[i];
        LaneValues *next = &wave->next[i];
        if (!wave_needs(wave, phi->result))
            continue;
        next->written = 0;
        for (int k = 0; k < ways; k++) {
            if (arrivals[k] && phi->sources[k] != NO_SLOT) {
                value_merge(arena, next, &wave->values[phi->sources[k]], arrivals[k]);
                wave->steps += next->uniform ? 2 : 6;
            }
        }
        if (!next->written)
            *next = (LaneValues){.lanes = next->lanes, .known = UINT64_MAX, .uniform = true};
    }
    for (int i = 0; i < block->phis.count; i++) {
        int slot = block->phis.items[i].result;
        if (!wave_needs(wave, slot))
            continue;
        if (wave_slice(wave)->slots.items[slot].escapes) {
            value_merge(arena, &wave->values[slot], &wave->next[i], active);
        } else {
            LaneValues previous = wave->values[slot];
            wave->values[slot] = wave->next[i];
            wave->next[i] = previous;
        }
    }
}

Lanes wave_enter_block(SliceWave *wave, int index) {
    const Slice *slice = wave_slice(wave);
    const FlowNode *node = &slice->graph.nodes[index];
    Lanes *arrivals = wave->arrivals[index], active = index == 0 ? wave->launched : 0;
    for (int k = 0; k < node->predecessors.count; k++)
        active |= arrivals[k];
    if (active)
        run_phis(wave, &slice->blocks[index], arrivals, node->predecessors.count, active);
    for (int k = 0; k < node->predecessors.count; k++)
        arrivals[k] = 0;
    wave->pending[node->position / 64] &= ~index_bit(node->position);
    return active;
}
