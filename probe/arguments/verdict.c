#include "probe/arguments/verdict.h"

// Most cards have this much memory. A launch that the user asks for may take more.
static const double CARD_BYTES = 0x1p31, THREAD_BYTES = 256;
// Instructions of all threads: seconds on most cards, and hours.
static const double MUCH_WORK = 1e13, ABSURD_EXCESS = 1e4;
static const double ENOUGH_WORKING = 0.75;

// The end of the array that an offset is in, or 0 if only the host knows.
static int64_t end_of_array(const Plan *plan, int index, int64_t offset) {
    const SliceObject *object = &plan->slice->objects.items[index];
    if (object->argument != NO_ARGUMENT && object->bytes) {
        const Uniform *member =
            argument_member_at(&plan->kernel->arguments.items[object->argument], offset);
        if (member && member->type.bytes > 16)
            return round_up(member->offset_bytes + member->type.bytes, 16);
    }
    return plan->contents[index].bytes;
}

static void judge_addresses(const Plan *plan, const Counts *mean, const Patterns *patterns,
                            GuessVerdict *verdict) {
    const Slice *slice = plan->slice;
    double bytes = 0;
    for (int block = 0; block < slice->graph.node_count; block++)
        bytes += fmin(mean->blocks[block].lanes, mean->threads) * plan->grid.wave_count *
                 slice->blocks[block].copied_bytes;
    for (int object = 0; object < slice->objects.count; object++) {
        AddressRange whole = {0, 0};
        for (int i = 0; i < slice->accesses.count; i++) {
            AddressRange range = patterns->accesses[i].known_range;
            if (slice->accesses.items[i].object != object || range_bytes(range) == 0)
                continue;
            range_widen(&whole, range);
            verdict->address_inputs |=
                slice_origin(slice, slice->accesses.items[i].address).inputs & plan->guessed_inputs;
            int64_t end =
                slice->accesses.items[i].is_ambiguous ? 0 : end_of_array(plan, object, range.low);
            verdict->array_excess =
                fmax(verdict->array_excess, end ? (double)range.high / (double)end : 0);
        }
        bytes += space_is_on_chip(slice->objects.items[object].space) ? 0 : range_bytes(whole);
    }
    verdict->buffer_excess =
        bytes /
        fmax(CARD_BYTES, plan->grid.global_assumed ? 0 : THREAD_BYTES * plan->grid.thread_count);
}

GuessVerdict verdict_of(const RunState *state, const Counts *mean, const Patterns *patterns) {
    const Plan *plan = state->plan;
    double work =
        counts_instructions(mean, plan->slice) * plan->grid.wave_count * plan->grid.wave_size;
    GuessVerdict verdict = {.working_share =
                                mean->threads > 0 ? 1 - mean->idle_threads / mean->threads : 1,
                            .work_excess = plan->guessed_inputs ? work / MUCH_WORK : 0};
    for (int block = 0; block < plan->slice->graph.node_count; block++)
        if (state->blocks[block].turns_away)
            verdict.checked_inputs |=
                slice_origin(plan->slice, plan->slice->blocks[block].condition).inputs &
                plan->guessed_inputs;
    judge_addresses(plan, mean, patterns, &verdict);
    return verdict;
}

double verdict_penalty(const GuessVerdict *verdict) {
    const double idle_weight = 100; // no saving of memory is worth the threads' work
    return idle_weight * fmax(0, ENOUGH_WORKING - verdict->working_share) +
           log2(fmax(1, verdict->buffer_excess)) + log2(fmax(1, verdict->array_excess)) +
           log2(fmax(1, verdict->work_excess));
}

uint64_t verdict_culprits(const GuessVerdict *verdict, const Plan *plan) {
    uint64_t large = 0, counting = 0;
    FOR_EACH_LANE(i, plan->guessed_inputs) {
        const SliceInput *input = &plan->slice->inputs.items[i];
        large |= integer_bits(input->scalar) && plan->fixed[input->slot].bits > 1
                     ? index_bit((int)i)
                     : 0;
    }
    for (int loop = 0; loop < plan->slice->graph.loops.count; loop++)
        for (int i = 0;
             i < plan->slice->loops[loop].tests.count && isnan(plan->loops[loop].given_trips); i++)
            counting |=
                slice_origin(plan->slice, plan->slice->loops[loop].tests.items[i].slot).inputs;
    return (verdict->working_share < FEWEST_WORKING ? verdict->checked_inputs : 0) |
           (verdict->buffer_excess > 1 ? large & (verdict->address_inputs | counting) : 0) |
           (verdict->work_excess > ABSURD_EXCESS ? large & counting : 0);
}
