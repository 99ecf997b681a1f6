// How many registers a schedule needs, as allocation will find it.
#include "isa/vliw/compiler/pack/schedule.h"

// Changes, at one step, in the number of live values of each channel, and of none.
typedef struct {
    int in_gprs[5], in_all[5];
} Change;

typedef struct {
    int first, last; // the steps after which it is live, and at which it no longer is
} Span;

static Span *find_spans(Arena *arena, const Tasks *tasks, const int *step_of, int end) {
    Span *spans = ARENA_ARRAY(arena, Span, tasks->lives.count);
    for (int i = 0; i < tasks->lives.count; i++) {
        const Life *life = &tasks->lives.items[i];
        spans[i].first = life->task < 0 ? 0 : step_of[life->task] + 1;
        spans[i].last = life->leaves_block ? end : spans[i].first;
    }
    for (int i = 0; i < tasks->tasks.count; i++)
        for (int n = 0; n < tasks->tasks.items[i].reads.count; n++) {
            Span *span = &spans[tasks->tasks.items[i].reads.items[n]];
            span->last = max_int(span->last, step_of[i] + 1);
        }
    return spans;
}

void schedule_measure_pressure(Arena *arena, const Graph *graph, const Tasks *tasks,
                               const int *step_of, Schedule *schedule) {
    int end = schedule->steps.count + 1;
    int *clause_of = ARENA_ARRAY(arena, int, end + 1);
    for (int i = 1; i <= end; i++)
        clause_of[i] = clause_of[i - 1] + (i == end || schedule->steps.items[i - 1].starts_clause);
    const Span *spans = find_spans(arena, tasks, step_of, end);
    Change *changes = ARENA_ARRAY(arena, Change, end + 1);
    for (int i = 0; i < tasks->lives.count; i++) {
        Span span = spans[i];
        const Value *value = &graph->values.items[tasks->lives.items[i].value];
        bool in_gpr = clause_of[span.first] != clause_of[span.last];
        if (!in_gpr && span.last <= span.first + 1) // forwarded
            continue;
        int channel = value->channel == UNASSIGNED ? 4 : value->channel;
        changes[span.first].in_all[channel]++;
        changes[span.last].in_all[channel]--;
        changes[span.first].in_gprs[channel] += in_gpr;
        changes[span.last].in_gprs[channel] -= in_gpr;
    }
    Change live = {0};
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
