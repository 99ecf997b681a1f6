// How many registers a schedule needs, as allocation will find it.
#include "isa/vliw/compiler/pack/schedule.h"

// Changes, at one step, in the number of live values of each channel, and of none.
typedef struct {
    int in_gprs[5], in_all[5];
} PressureChange;

typedef struct {
    int first, last; // the steps after which it is live, and at which it no longer is
} LiveSteps;

static LiveSteps *find_spans(Arena *arena, const SchedulingDag *dag, const int *step_of, int end) {
    LiveSteps *spans = ARENA_ARRAY(arena, LiveSteps, dag->live_ranges.count);
    for (int i = 0; i < dag->live_ranges.count; i++) {
        const LiveRange *range = &dag->live_ranges.items[i];
        spans[i].first = range->node < 0 ? 0 : step_of[range->node] + 1;
        spans[i].last = range->leaves_block ? end : spans[i].first;
    }
    for (int i = 0; i < dag->nodes.count; i++)
        for (int n = 0; n < dag->nodes.items[i].reads.count; n++) {
            LiveSteps *span = &spans[dag->nodes.items[i].reads.items[n]];
            span->last = max_int(span->last, step_of[i] + 1);
        }
    return spans;
}

void schedule_measure_pressure(Arena *arena, const OpGraph *graph, const SchedulingDag *dag,
                               const int *step_of, BlockSchedule *schedule) {
    int end = schedule->steps.count + 1;
    int *clause_of = ARENA_ARRAY(arena, int, end + 1);
    for (int i = 1; i <= end; i++)
        clause_of[i] = clause_of[i - 1] + (i == end || schedule->steps.items[i - 1].starts_clause);
    const LiveSteps *spans = find_spans(arena, dag, step_of, end);
    PressureChange *changes = ARENA_ARRAY(arena, PressureChange, end + 1);
    for (int i = 0; i < dag->live_ranges.count; i++) {
        LiveSteps span = spans[i];
        const ValueInfo *value = &graph->values.items[dag->live_ranges.items[i].value];
        bool in_gpr = clause_of[span.first] != clause_of[span.last];
        if (!in_gpr && span.last <= span.first + 1) // forwarded
            continue;
        int channel = value->channel == UNASSIGNED ? 4 : value->channel;
        changes[span.first].in_all[channel]++;
        changes[span.last].in_all[channel]--;
        changes[span.first].in_gprs[channel] += in_gpr;
        changes[span.last].in_gprs[channel] -= in_gpr;
    }
    PressureChange live = {0};
    for (int step = 0; step < end; step++) {
        for (int channel = 0; channel < 5; channel++) {
            live.in_all[channel] += changes[step].in_all[channel];
            live.in_gprs[channel] += changes[step].in_gprs[channel];
            int *peak = channel < 4 ? &schedule->peak.of_channel[channel] : &schedule->unplaced;
            *peak = max_int(
                *peak, max_int(live.in_gprs[channel], live.in_all[channel] - VLIW_TEMPORARIES));
        }
    }
}
