#include "probe/run/branches.h"

#include "probe/run/loops.h"

// Picks an evenly spread share of the lanes; if they must agree, that share of the times.
static Lanes pick_share(SliceWave *wave, Lanes lanes, double share, bool together) {
    if (share <= 0 || share >= 1)
        return share >= 1 ? lanes : 0;
    wave->state->tossed_coins |= together || fmin(share, 1 - share) * lane_count(lanes) < 4;
    double *carried = &wave->carried[wave->block];
    Lanes picked = 0;
    FOR_EACH_LANE(lane, together ? 1 : lanes) {
        *carried += share;
        if (*carried >= 1) {
            *carried -= 1;
            picked |= together ? lanes : (Lanes)1 << lane;
        }
    }
    wave->steps += together ? 1 : lane_count(lanes) / 2;
    return picked;
}

static Lanes guess_true_lanes(SliceWave *wave, Lanes unknown) {
    const Plan *plan = wave->state->plan;
    const SliceBlock *block = &plan->slice->blocks[wave->block];
    const LaneValues *condition = &wave->values[block->condition];
    if (block->entry_side != NO_SIDE)
        return (plan_assumed_trips(plan, block->entered_loop) != 0) == (block->entry_side == 0)
                   ? unknown
                   : 0;
    double given = plan->blocks[wave->block].given_share, share = condition->chance;
    bool is_freak =
        isnan(given) && share > 0 && share < 1 && fmin(share, 1 - share) < 64 * FREAK_CHANCE;
    if (!isnan(given))
        share = block->then_side == 0 ? given : 1 - given;
    else if (is_freak)
        share = round(share);
    else if (wave->state->options.explores)
        return pick_share(wave, unknown, 0.5, false);
    else if (block->idle_side != NO_SIDE && share > 0 && share < 1 &&
             !(slice_origin(plan->slice, block->condition).sources & FROM_DATA))
        share = block->idle_side; // no host sets the arguments so that nothing is done
    BlockNotes *notes = &wave->state->blocks[wave->block];
    notes->is_guessed = true;
    notes->is_freak = is_freak;
    notes->assumed_share = block->then_side == 0 ? share : 1 - share;
    return pick_share(wave, unknown, share, condition->uniform);
}

// Later branches on the same condition must agree with a guess.
static void remember_guess(SliceWave *wave, int slot, Lanes guessed, Lanes holding) {
    LaneValues *condition = &wave->values[slot];
    if (wave_slice(wave)->slots.items[slot].block == NO_NODE)
        return;
    if (condition->uniform && (!(holding & guessed) || !(~holding & guessed)) &&
        guessed == wave->launched) {
        condition->scalar = (holding & guessed) != 0;
        condition->known = UINT64_MAX;
        return;
    }
    value_spread(wave->state->arena, condition);
    FOR_EACH_LANE(lane, guessed) {
        condition->lanes[lane] = holding >> lane & 1;
    }
    condition->known |= guessed;
    wave->steps += lane_count(guessed) / 4;
}

static Lanes true_lanes(SliceWave *wave) {
    const Plan *plan = wave->state->plan;
    const SliceBlock *block = &plan->slice->blocks[wave->block];
    const LaneValues *condition = &wave->values[block->condition];
    Lanes known = plan->blocks[wave->block].is_overruled ? 0 : wave->active & condition->known;
    Lanes unknown = wave->active & ~known,
          holding = known ? known & lanes_holding(condition, 1) : 0;
    wave->steps += condition->uniform ? 0 : 6;
    if (block->exit_side != NO_SIDE) {
        Lanes leaving = loop_choose_leavers(
            wave, wave->block, block->exit_side == 0 ? holding : known & ~holding, unknown);
        holding = block->exit_side == 0 ? leaving : wave->active & ~leaving;
        if (plan->slice->slots.items[block->condition].block != wave->block)
            return holding; // it may be asked again on the next trip
    } else if (unknown) {
        holding |= guess_true_lanes(wave, unknown);
    }
    if (unknown)
        remember_guess(wave, block->condition, unknown, holding);
    return holding;
}

void branch_from_block(SliceWave *wave) {
    const Plan *plan = wave->state->plan;
    const SliceBlock *block = &plan->slice->blocks[wave->block];
    IntList successors = plan->slice->graph.nodes[wave->block].successors;
    if (block->condition == NO_SLOT) {
        if (successors.count)
            wave_send(wave, wave->block, successors.items[0], wave->active);
        return;
    }
    Lanes holding = true_lanes(wave), sides[2] = {holding, wave->active & ~holding};
    BlockCounts *counts = &wave->counts.blocks[wave->block];
    counts->then_lanes += wave->weight * lane_count(sides[block->then_side]);
    counts->divergent_runs += sides[0] && sides[1] ? wave->weight : 0;
    const BlockPlan *own = &plan->blocks[wave->block];
    Lanes leaving = block->idle_side == NO_SIDE ? 0 : sides[block->idle_side] & ~wave->storing;
    if (own->is_bounds_check && !own->is_overruled && leaving) {
        wave->idle |= leaving;
        wave->state->blocks[wave->block].turns_away = true;
    }
    for (int side = 0; side < 2; side++)
        wave_send(wave, wave->block, successors.items[side], sides[side]);
}
