// Turns the sums over the sample into means, and notes what was guessed on the way.
#include "probe/wave.h"

#include <math.h>

static double ratio(double part, double whole) {
    return whole > 0 ? part / whole : 0;
}

// The weights add up to 1 only to within rounding, which must not make 100 trips 99.99999.
static double tidy(double value) {
    double whole = round(value);
    return fabs(value - whole) < 1e-11 * whole ? whole : value;
}

static Dependence condition_origin(const Code *code, int block) {
    return code->slice->slots.items[code->slice->blocks[block].condition].origin;
}

static void conclude_blocks(const Wavefront *wave) {
    const Code *code = wave->code;
    for (int index = 0; index < code->slice->graph.node_count; index++) {
        BlockProfile *block = &code->profile->blocks.items[index];
        block->frequency = tidy(wave->blocks[index].runs);
        block->lanes = tidy(ratio(wave->blocks[index].lanes, wave->blocks[index].runs));
    }
}

static void conclude_loop(const Wavefront *wave, int loop) {
    const Code *code = wave->code;
    const LoopTally *tally = &wave->loops[loop];
    const BlockTally *header = &wave->blocks[code->slice->graph.loops.items[loop].header];
    LoopProfile *facts = &code->profile->loops.items[loop];
    const SliceLoop *own = &code->slice->loops[loop];
    facts->trips =
        tidy(ratio(header->runs, tally->entries)) * (own->is_remainder ? 1 : own->unroll_factor);
    facts->assumed |= tally->guessed || tally->cut_short || tally->ran_out;
    BranchProfile *end = &code->profile->branches.items[code->slice->loops[loop].branch];
    end->lanes = ratio(tally->lanes, tally->entries);
    end->taken = ratio(ratio(header->lanes, header->runs), end->lanes);
    end->divergent_share = tidy(ratio(tally->divergent_entries, tally->entries));
    end->assumed = facts->assumed;
    end->is_reported = tally->divergent_entries > 0;
}

static void conclude_branch(const Wavefront *wave, int index) {
    const Code *code = wave->code;
    const SliceBlock *block = &code->slice->blocks[index];
    const BlockTally *tally = &wave->blocks[index];
    BranchProfile *branch = &code->profile->branches.items[block->branch];
    Dependence origin = condition_origin(code, index);
    branch->by_thread |= origin.sources & FROM_THREAD || tally->divergent_runs > 0;
    if (block->exit_side != NO_SIDE) {
        int loop = code->slice->graph.nodes[index].loop;
        code->profile->loops.items[loop].assumed |=
            origin_is_guessed(code, origin) && isnan(code->given_trips[loop]);
        return;
    }
    branch->by_data |= tally->guessed;
    branch->assumed |=
        origin_is_guessed(code, origin) || (tally->guessed && isnan(code->given_shares[index]));
    if (branch->lanes > 0 || tally->runs == 0)
        return;
    branch->is_reported =
        !tally->is_freak && (block->entry_side == NO_SIDE || tally->divergent_runs > 0);
    branch->lanes = tally->lanes / tally->runs;
    branch->taken = tidy(tally->then_lanes / tally->lanes);
    branch->divergent_share = tidy(tally->divergent_runs / tally->runs);
}

// Blames a barrier that not all threads reach on the nearest branch above it that tells them apart.
// A test against a guessed bound is blamed as well, as the guess is chosen to let all threads pass.
static void blame_barrier(const Wavefront *wave, int block) {
    Profile *probe = wave->code->profile;
    for (int guard = probe->blocks.items[block].guard; guard != NO_BRANCH;
         guard = probe->branches.items[guard].outer) {
        BranchProfile *branch = &probe->branches.items[guard];
        bool by_guess = branch->is_reported && branch->assumed && !branch->by_data;
        if (branch->by_thread && (wave->blocks[block].barrier_diverges || by_guess)) {
            branch->barrier = wave->code->slice->blocks[block].barrier;
            branch->is_reported = true;
            return;
        }
    }
}

static void note_loop_guesses(const Wavefront *wave) {
    const Code *code = wave->code;
    for (int loop = 0; loop < code->slice->graph.loops.count; loop++) {
        const LoopTally *tally = &wave->loops[loop];
        Guess guess = tally->cut_short      ? (Guess){GUESS_ENDLESS_LOOP, .value = ENDLESS_TRIPS}
                      : tally->ran_to_bound ? (Guess){.kind = GUESS_NO_EARLY_EXIT}
                                            : (Guess){GUESS_TRIPS, .value = ASSUMED_TRIPS};
        guess.location = code->slice->loops[loop].location;
        if ((tally->guessed || tally->cut_short || tally->ran_out) &&
            isnan(code->given_trips[loop]))
            code_note_guess(code, guess);
    }
}

static void note_guesses(const Wavefront *wave) {
    const Code *code = wave->code;
    uint64_t missed_inputs = 0;
    note_loop_guesses(wave);
    for (int index = 0; index < code->slice->graph.node_count; index++) {
        const SliceBlock *block = &code->slice->blocks[index];
        const BlockTally *tally = &wave->blocks[index];
        int loop = code->slice->graph.nodes[index].loop;
        bool guessed = tally->guessed && !tally->is_freak && isnan(code->given_shares[index]);
        if (tally->is_freak)
            code_note_guess(code, (Guess){.kind = GUESS_ORDINARY_FLOATS});
        if (guessed)
            code_note_guess(code, (Guess){GUESS_TAKEN, NULL,
                                          code->slice->branches.items[block->branch].location,
                                          tally->assumed_share});
        guessed |= block->exit_side != NO_SIDE && wave->loops[loop].guessed &&
                   isnan(code->given_trips[loop]);
        if (guessed && !(condition_origin(code, index).sources & FROM_DATA))
            missed_inputs |= condition_origin(code, index).inputs;
    }
    for (int site = 0; site < code->slice->accesses.count; site++) {
        const AccessProfile *access = &code->profile->accesses.items[site];
        Dependence origin =
            code->slice->slots.items[code->slice->accesses.items[site].address].origin;
        if (access->known || access->frequency == 0 || access->space == SPACE_PRIVATE)
            continue;
        code_note_guess(
            code, (Guess){GUESS_ADDRESS, .location = code->slice->accesses.items[site].location});
        missed_inputs |= origin.sources & FROM_DATA ? 0 : origin.inputs;
    }
    code_state_inputs(code, missed_inputs);
}

void profile_start(Arena *arena, Profile *profile) {
    enum { PIECE_BYTES = 16 };
    const Slice *slice = profile->slice;
    for (int i = 0; i < slice->graph.node_count; i++)
        ARRAY_PUSH(
            arena, &profile->blocks,
            (BlockProfile){.loop = slice->graph.nodes[i].loop, .guard = slice->blocks[i].guard});
    for (int i = 0; i < slice->graph.loops.count; i++)
        ARRAY_PUSH(arena, &profile->loops,
                   (LoopProfile){.location = slice->loops[i].location,
                                 .parent = slice->graph.loops.items[i].parent,
                                 .counting = slice->loops[i].counting});
    for (int i = 0; i < slice->branches.count; i++)
        ARRAY_PUSH(arena, &profile->branches,
                   (BranchProfile){.location = slice->branches.items[i].location,
                                   .outer = slice->branches.items[i].outer});
    for (int i = 0; i < slice->accesses.count; i++) {
        const SliceAccess *access = &slice->accesses.items[i];
        ARRAY_PUSH(arena, &profile->accesses,
                   (AccessProfile){access->space, access->kind, access->region, access->bytes,
                                   .pieces = (int)divide_up(access->bytes, PIECE_BYTES)});
    }
    for (int i = 0; i < slice->regions.count; i++) {
        const SliceRegion *region = &slice->regions.items[i];
        ARRAY_PUSH(arena, &profile->regions,
                   (RegionProfile){region->argument, region->written,
                                   .has_slow_store = region->has_slow_store});
    }
}

void profile_conclude(const Wavefront *wave) {
    const Code *code = wave->code;
    const FlowGraph *graph = &code->slice->graph;
    conclude_blocks(wave);
    for (int position = 0; position < graph->order.count; position++)
        if (code->slice->blocks[graph->order.items[position]].branch != NO_BRANCH)
            conclude_branch(wave, graph->order.items[position]);
    for (int loop = 0; loop < graph->loops.count; loop++)
        conclude_loop(wave, loop);
    for (int position = 0; position < graph->order.count; position++) {
        int index = graph->order.items[position], above = graph->nodes[index].dominator;
        BlockProfile *block = &code->profile->blocks.items[index];
        // What lies behind a guess that never fell that way is as uncertain as the guess.
        block->guessed =
            (block->guard != NO_BRANCH && code->profile->branches.items[block->guard].by_data &&
             (block->frequency == 0 || graph->nodes[index].predecessors.count == 1)) ||
            (above != NO_NODE && code->profile->blocks.items[above].guessed &&
             code->profile->blocks.items[above].frequency == 0);
        if (code->slice->blocks[index].barrier.line && block->frequency > 0)
            blame_barrier(wave, index);
    }
    footprints_conclude(wave);
    note_guesses(wave);
}
