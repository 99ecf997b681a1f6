// Runs one wavefront. It takes the blocks in order, each with the lanes that have been sent to it,
// so lanes that part at a branch meet again at the first block that both sides reach.
#include "probe/wave.h"

#include <math.h>

enum { WAVE_STEPS = 6000 }; // for each of a wavefront's outermost loops

Wavefront *wave_create(Code *code) {
    Wavefront *wave = ARENA_NEW(code->arena, Wavefront);
    wave->code = code;
    wave->values = ARENA_ARRAY(code->arena, LaneValues, code->slice->slots.count);
    wave->shadows = ARENA_ARRAY(code->arena, LaneValues, code->slice->slots.count);
    wave->blocks = ARENA_ARRAY(code->arena, BlockTally, code->slice->graph.node_count);
    wave->loops = ARENA_ARRAY(code->arena, LoopTally, code->slice->graph.loops.count);
    wave->footprints = footprints_create(code);
    for (int block = 0; block < code->slice->graph.node_count; block++) {
        wave->blocks[block].carried = 0.5;
        // One more, for the lanes that the launch sends to the entry.
        wave->blocks[block].arrivals =
            ARENA_ARRAY(code->arena, Lanes, code->slice->graph.nodes[block].predecessors.count + 1);
    }
    for (int slot = 0; slot < code->slice->slots.count; slot++)
        wave->values[slot].uniform = wave->shadows[slot].uniform = true;
    wave_load_inputs(wave);
    return wave;
}

void wave_load_inputs(Wavefront *wave) {
    for (int index = 0; index < wave->code->slice->slots.count; index++) {
        const FixedValue *fixed = &wave->code->fixed[index];
        if (wave->code->slice->slots.items[index].block == NO_NODE)
            wave->values[index] = (LaneValues){.scalar = fixed->bits,
                                               .known = fixed->is_known ? UINT64_MAX : 0,
                                               .uniform = true,
                                               .shifted = !fixed->is_known,
                                               .chance = 0.5F};
    }
}

void wave_place(Wavefront *wave, const int64_t group[3], int index) {
    const Grid *grid = wave->code->grid;
    int first = index * grid->wave_size, width = (int)grid->local[0], height = (int)grid->local[1];
    int id[3] = {first % width, first / width % height, first / width / height};
    wave->index = index;
    wave->launched = 0;
    for (int d = 0; d < 3; d++) {
        wave->group[d] = group[d];
        value_spread(wave, &wave->local_ids[d]);
        wave->local_ids[d].known = UINT64_MAX;
        wave->local_ids[d].scalar = id[d];
        wave->local_ids[d].uniform = true;
    }
    for (int lane = 0; lane < grid->wave_size && first + lane < grid->group_threads; lane++) {
        bool inside = true;
        for (int d = 0; d < 3; d++) {
            wave->local_ids[d].lanes[lane] = id[d];
            wave->local_ids[d].uniform &= wave->local_ids[d].scalar == (uint64_t)id[d];
            inside &= group[d] * grid->local[d] + id[d] < grid->global[d];
        }
        wave->launched |= (Lanes)inside << lane;
        for (int d = 0; d < 3 && ++id[d] == grid->local[d]; d++)
            id[d] = 0;
    }
}

void wave_send(Wavefront *wave, int from, int to, Lanes lanes) {
    IntList predecessors = wave->code->slice->graph.nodes[to].predecessors;
    int k = 0;
    while (predecessors.items[k] != from)
        k++;
    wave->blocks[to].arrivals[k] |= lanes;
}

Lanes wave_arrivals(const Wavefront *wave, int block) {
    Lanes lanes = 0;
    for (int k = 0; k <= wave->code->slice->graph.nodes[block].predecessors.count; k++)
        lanes |= wave->blocks[block].arrivals[k];
    return lanes;
}

void wave_enter_block(Wavefront *wave, int index, Lanes active) {
    const SliceBlock *block = &wave->code->slice->blocks[index];
    Lanes *arrivals = wave->blocks[index].arrivals;
    int ways = wave->code->slice->graph.nodes[index].predecessors.count;
    for (int i = 0; i < block->phis.count; i++) {
        const SlicePhi *phi = &block->phis.items[i];
        LaneValues *next = &wave->shadows[phi->result];
        next->written = 0;
        for (int k = 0; k < ways; k++)
            if (arrivals[k] && phi->sources[k] != NO_SLOT)
                value_merge(wave, next, &wave->values[phi->sources[k]], arrivals[k]);
        if (!next->written)
            *next = (LaneValues){.lanes = next->lanes, .known = UINT64_MAX, .uniform = true};
    }
    for (int i = 0; i < block->phis.count; i++) {
        int slot = block->phis.items[i].result;
        if (wave->code->slice->slots.items[slot].escapes) {
            value_merge(wave, &wave->values[slot], &wave->shadows[slot], active);
        } else {
            LaneValues previous = wave->values[slot];
            wave->values[slot] = wave->shadows[slot];
            wave->shadows[slot] = previous;
        }
    }
    for (int k = 0; k <= ways; k++)
        arrivals[k] = 0;
}

static Lanes true_lanes(const LaneValues *condition, Lanes lanes) {
    if (condition->uniform)
        return condition->scalar ? lanes : 0;
    return lanes_holding(condition, 1) & lanes;
}

// Picks an evenly spread share of the lanes; if they must agree, that share of the times.
static Lanes pick_share(BlockTally *tally, Lanes lanes, double share, bool together) {
    Lanes picked = 0;
    FOR_EACH_LANE(lane, together ? 1 : lanes) {
        tally->carried += share;
        if (tally->carried >= 1) {
            tally->carried -= 1;
            picked |= together ? lanes : (Lanes)1 << lane;
        }
    }
    return picked;
}

static Lanes guess_true_lanes(Wavefront *wave, int index, Lanes unknown) {
    const SliceBlock *block = &wave->code->slice->blocks[index];
    const LaneValues *condition = &wave->values[block->condition];
    BlockTally *tally = &wave->blocks[index];
    if (block->entry_side != NO_SIDE) {
        const SliceLoop *loop = &wave->code->slice->loops[block->entered_loop];
        double given = wave->code->given_trips[block->entered_loop];
        bool enters = (isnan(given) ? own_trips(loop, ASSUMED_TRIPS) : given) != 0;
        return enters == (block->entry_side == 0) ? unknown : 0;
    }
    if (wave->explores && !tally->is_freak && isnan(wave->code->given_shares[index]))
        return pick_share(tally, unknown, 0.5, false);
    tally->guessed |= !wave->explores;
    double share = isnan(wave->code->given_shares[index]) ? condition->chance
                   : block->then_side == 0                ? wave->code->given_shares[index]
                                                          : 1 - wave->code->given_shares[index];
    tally->assumed_share = block->then_side == 0 ? share : 1 - share;
    tally->is_freak = isnan(wave->code->given_shares[index]) && share > 0 && share < 1 &&
                      fmin(share, 1 - share) < 64 * FREAK_CHANCE;
    if (tally->is_freak)
        return share > 0.5 ? unknown : 0;
    if (condition->uniform && share > 0 && share < 1)
        wave->tosses_coins = true;
    return pick_share(tally, unknown, share, condition->uniform);
}

// Later branches on the same condition must agree with a guess.
static void remember_guess(Wavefront *wave, int slot, Lanes guessed, Lanes holding) {
    LaneValues *condition = &wave->values[slot];
    if (wave->code->slice->slots.items[slot].block == NO_NODE)
        return;
    value_spread(wave, condition);
    FOR_EACH_LANE(lane, guessed) {
        condition->lanes[lane] = holding >> lane & 1;
    }
    condition->known |= guessed;
}

static Lanes decide(Wavefront *wave, int index, Lanes active) {
    const Code *code = wave->code;
    const SliceBlock *block = &code->slice->blocks[index];
    const LaneValues *condition = &wave->values[block->condition];
    Lanes unknown = active & ~condition->known, holding = true_lanes(condition, active & ~unknown);
    if (block->exit_side != NO_SIDE) {
        Lanes leaving = block->exit_side == 0 ? holding : active & ~unknown & ~holding;
        leaving = loop_choose_leavers(wave, index, leaving, unknown);
        holding = block->exit_side == 0 ? leaving : active & ~leaving;
        if (code->slice->slots.items[block->condition].block != index)
            return holding; // it may be asked again on the next trip
    } else if (unknown) {
        holding |= guess_true_lanes(wave, index, unknown);
    }
    if (unknown)
        remember_guess(wave, block->condition, unknown, holding);
    return holding;
}

static void leave_block(Wavefront *wave, int index, Lanes active) {
    const SliceBlock *block = &wave->code->slice->blocks[index];
    IntList successors = wave->code->slice->graph.nodes[index].successors;
    if (block->condition == NO_SLOT) {
        if (successors.count)
            wave_send(wave, index, successors.items[0], active);
        return;
    }
    Lanes holding = decide(wave, index, active), sides[2] = {holding, active & ~holding};
    BlockTally *tally = &wave->blocks[index];
    tally->then_lanes += wave->weight * lane_count(sides[block->then_side]);
    tally->divergent_runs += sides[0] && sides[1] ? wave->weight : 0;
    for (int side = 0; side < 2; side++)
        wave_send(wave, index, successors.items[side], sides[side]);
}

static void run_block(Wavefront *wave, int index, Lanes active) {
    const SliceBlock *block = &wave->code->slice->blocks[index];
    BlockTally *tally = &wave->blocks[index];
    tally->runs += wave->weight;
    tally->own_runs += wave->repeats;
    tally->lanes += wave->weight * lane_count(active);
    for (int i = 0; i < block->ops.count; i++)
        evaluate(wave, &block->ops.items[i], active);
    for (int i = 0; i < block->accesses.count; i++)
        footprint_take(wave, block->accesses.items[i], active);
    if (block->barrier.line) {
        tally->barrier_runs += wave->repeats;
        tally->barrier_diverges |= active != wave->launched;
    }
    leave_block(wave, index, active);
    wave->steps += 3;
}

static void run_blocks(Wavefront *wave, int begin, int end) {
    const FlowGraph *graph = &wave->code->slice->graph;
    for (int position = begin; position < end; position++) {
        int index = graph->order.items[position];
        Lanes active = wave_arrivals(wave, index);
        if (flow_graph_is_header(graph, index)) {
            if (active)
                loop_run(wave, graph->nodes[index].loop);
            position = graph->loops.items[graph->nodes[index].loop].end - 1;
        } else if (active) {
            wave_enter_block(wave, index, active);
            run_block(wave, index, active);
        }
    }
}

void wave_run_body(Wavefront *wave, int loop, Lanes active) {
    FlowLoop range = wave->code->slice->graph.loops.items[loop];
    run_block(wave, range.header, active);
    run_blocks(wave, range.begin + 1, range.end);
}

// Every wavefront of a group must reach each barrier as often as the first does.
static void compare_barriers(Wavefront *wave) {
    for (int block = 0; block < wave->code->slice->graph.node_count; block++) {
        BlockTally *tally = &wave->blocks[block];
        if (wave->index == 0)
            tally->first_barrier_runs = tally->barrier_runs;
        tally->barrier_diverges |= fabs(tally->barrier_runs - tally->first_barrier_runs) >
                                   0.5 + 0.25 * tally->barrier_runs;
    }
}

static void note_if_longest(Wavefront *wave) {
    const Code *code = wave->code;
    double instructions = 0;
    for (int block = 0; block < code->slice->graph.node_count; block++)
        instructions += wave->blocks[block].own_runs * code->slice->blocks[block].size;
    if (instructions <= wave->most_instructions)
        return;
    wave->most_instructions = instructions;
    for (int block = 0; block < code->slice->graph.node_count; block++)
        code->profile->blocks.items[block].longest_frequency = wave->blocks[block].own_runs;
}

void wave_run(Wavefront *wave, double weight, Trace trace) {
    const Code *code = wave->code;
    wave->weight = weight;
    wave->repeats = 1;
    wave->trace = trace;
    wave->trace_weight = trace != TRACE_NONE;
    wave->allowance = WAVE_STEPS;
    wave->steps = 0;
    wave->serial++;
    footprints_start_wave(wave);
    for (int slot = 0; slot < code->slice->slots.count; slot++)
        wave->values[slot].written = 0;
    for (int block = 0; block < code->slice->graph.node_count; block++)
        wave->blocks[block].barrier_runs = wave->blocks[block].own_runs = 0;
    wave->blocks[0].arrivals[0] = wave->launched;
    run_blocks(wave, 0, code->slice->graph.order.count);
    if (weight > 0)
        note_if_longest(wave);
    if (trace == TRACE_SUBJECT && wave->launched && !wave->tosses_coins)
        compare_barriers(wave);
}
