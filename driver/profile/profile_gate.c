#include "driver/profile/profile_gate.h"

#include "driver/baseline/regression.h"
#include "support/string_list.h"

static Location location_of(const Recording *recording, const Summary *total) {
    for (int i = 0; i < recording->kernels.count; i++) {
        const RecordedKernel *kernel = &recording->kernels.items[i];
        if (kernel->kernel && string_equal(kernel->name, total->kernel) &&
            string_equal(kernel->file, total->file))
            return kernel->kernel->location;
    }
    return (Location){.file = total->file};
}

void profile_judge(Arena *arena, Recording *recording, Summaries baseline, const char *path,
                   double tolerance_percent, Diagnostics *diagnostics) {
    Summaries launches = {0};
    for (int i = 0; i < recording->launches.count; i++)
        if (recorded_result(recording, i)->calls > 0)
            ARRAY_PUSH(arena, &launches, summary_of(arena, recorded_result(recording, i)));
    Pairs stranded = {0};
    Pairs pairs = match_runs(arena, summaries_by_kernel(arena, baseline),
                             summaries_by_kernel(arena, launches), &stranded);
    Analysis verdict = {.gpus = {&recording->gpu, 1, 1}};
    const Summary *compared = NULL;
    for (int i = 0; i < pairs.count; i++) {
        Pair pair = pairs.items[i];
        if (pair.after && !pair.before)
            diagnose(diagnostics, DIAGNOSTIC_WARNING, (Location){.file = path},
                     "'%s' is not compared, as the baseline lacks it", pair.after->kernel);
        if (!pair.before || !pair.after)
            continue;
        if (!compared && !pair_shares_model(pair))
            report_other_model(path, pair.before, diagnostics);
        compared = pair.before;
        // A smaller problem could hide a slower kernel.
        if (!pair_regressed(pair, tolerance_percent) &&
            summary_threads(pair.after) <= summary_threads(pair.before))
            pair_is_comparable(pair, diagnostics);
        for (Regression regression = 0; regression < REGRESSION_COUNT; regression++)
            if (regression_share(pair, regression, tolerance_percent) > 0)
                ARRAY_PUSH(
                    arena, &verdict.findings,
                    regression_finding(
                        arena, pair.after->kernel, location_of(recording, pair.after), verdict.gpus,
                        arena_printf(arena, "over all its calls, %s",
                                     regression_text(arena, pair, regression, tolerance_percent))));
    }
    for (int i = 0; i < stranded.count; i++)
        report_stranded(stranded.items[i].after, stranded.items[i].before, diagnostics);
    if (!compared)
        diagnose(diagnostics, DIAGNOSTIC_ERROR, (Location){.file = path},
                 "nothing was compared: the baseline has none of these kernels on this GPU");
    if (verdict.findings.count)
        ARRAY_PUSH(arena, &recording->remarks, verdict);
}
