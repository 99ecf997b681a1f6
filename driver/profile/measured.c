// If the profiler has a row for each of a kernel's calls, they go together in order. Otherwise a
// launch gets the mean of the rows that have its sizes.
#include "driver/profile/measured.h"

#include "support/figures.h"
#include "support/string_list.h"

#include <math.h>

typedef struct {
    double calls, seconds;
} MeasuredSum;

// All that goes by one kernel's name, as profilers don't tell builds apart.
typedef struct {
    IntList rows;
    double calls;
    int launches, next_row;
} Namesakes;

static void add_to(MeasuredSum *sum, const MeasuredRow *row) {
    sum->calls += row->calls;
    sum->seconds += row->calls * row->seconds;
}

static double product(const int64_t sizes[3]) {
    return (double)sizes[0] * (double)sizes[1] * (double)sizes[2];
}

static bool has_sizes_of(const MeasuredRow *row, const Result *result) {
    return row->threads == product(result->launch->global) &&
           (row->group_threads == 0 || !result->launch->local[0] ||
            row->group_threads == product(result->launch->local));
}

void measured_apply(Arena *arena, MeasuredRows rows, const char *path, Recording *recording,
                    Diagnostics *diagnostics) {
    StringSet names = {.arena = arena};
    Namesakes *all = ARENA_ARRAY(arena, Namesakes, rows.count + recording->kernels.count);
    for (int i = 0; i < rows.count; i++) {
        Namesakes *namesakes = &all[string_set_index(&names, rows.items[i].kernel)];
        ARRAY_PUSH(arena, &namesakes->rows, i);
    }
    int launch_count = recording->launches.count;
    Namesakes **of_launch = ARENA_ARRAY(arena, Namesakes *, launch_count);
    for (int i = 0; i < launch_count; i++) {
        const Result *result = recorded_result(recording, i);
        of_launch[i] = &all[string_set_index(&names, result->program->kernel->name)];
        of_launch[i]->calls += result->calls;
        of_launch[i]->launches += result->calls > 0;
    }

    MeasuredSum *sums = ARENA_ARRAY(arena, MeasuredSum, launch_count);
    recording_rewind(recording);
    for (RecordedEvent event; recording_next_event(recording, &event);) {
        Namesakes *namesakes = event.launch == NO_LAUNCH ? NULL : of_launch[event.launch];
        if (!namesakes || namesakes->calls != namesakes->rows.count)
            continue;
        const MeasuredRow *row = &rows.items[namesakes->rows.items[namesakes->next_row++]];
        if (row->threads == 0 || has_sizes_of(row, recorded_result(recording, event.launch)))
            add_to(&sums[event.launch], row);
    }
    for (int i = 0; i < launch_count; i++) {
        Result *result = recorded_result(recording, i);
        bool is_matched = sums[i].calls > 0;
        for (int k = 0; k < of_launch[i]->rows.count && !is_matched; k++) {
            const MeasuredRow *row = &rows.items[of_launch[i]->rows.items[k]];
            if (row->threads == 0 ? of_launch[i]->launches == 1 : has_sizes_of(row, result))
                add_to(&sums[i], row);
        }
        result->measured_seconds = sums[i].seconds / sums[i].calls;
    }

    StringList unmeasured = {0};
    for (int i = 0; i < recording->ranking.count; i++) {
        RecordedKernel *kernel = &recording->kernels.items[recording->ranking.items[i]];
        MeasuredSum own = {0}, statistics = {0};
        for (int k = 0; k < kernel->launches.count; k++) {
            const Result *result = recorded_result(recording, kernel->launches.items[k]);
            add_to(&own,
                   &(MeasuredRow){.calls = result->calls, .seconds = result->measured_seconds});
        }
        IntList named = all[string_set_index(&names, kernel->name)].rows;
        for (int k = 0; k < named.count; k++)
            if (rows.items[named.items[k]].threads == 0)
                add_to(&statistics, &rows.items[named.items[k]]);
        kernel->measured_seconds = own.seconds / own.calls;
        if (isnan(kernel->measured_seconds))
            kernel->measured_seconds = statistics.seconds / statistics.calls;
        if (isnan(kernel->measured_seconds))
            strings_add_once(arena, &unmeasured, arena_printf(arena, "'%s'", kernel->name));
    }
    if (unmeasured.count)
        diagnose(diagnostics, DIAGNOSTIC_WARNING, (Location){.file = path},
                 "there are launches of %s for which no row has the name and the sizes",
                 figure_list(arena, unmeasured));
}
