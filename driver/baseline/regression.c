#include "driver/baseline/regression.h"

#include "report/figures.h"
#include "support/string_list.h"
#include "support/text.h"

#include <math.h>
#include <stdlib.h>

// A stored report has twelve digits.
static const double ROUNDING_SHARE = 1e-9;

// The room for what another release's compilers make of the same source.
static const double RELEASE_FACTOR = 1.75, RELEASE_INSTRUCTIONS = 16, RELEASE_ACCESSES = 4,
                    RELEASE_SCRATCH_BYTES = 64, RELEASE_WAVES_FACTOR = 2;

// Release 0.1 flushed denormals on every chip. Keeping them takes up to so many instructions around
// each reciprocal, root, logarithm and power.
static const double DENORMAL_INSTRUCTIONS = 8;

static const struct {
    Figure figure;
    const char *wording;
} REGRESSIONS[REGRESSION_COUNT] = {
    [REGRESSION_TIME] = {FIGURE_SECONDS, "its time rose"},
    [REGRESSION_DEAREST_PATH] = {FIGURE_SECONDS, "a guess decides a branch, and the time of its "
                                                 "dearest path rose"},
    [REGRESSION_WAVES] = {FIGURE_WAVES, "its wavefronts on a compute unit fell"},
    [REGRESSION_SCRATCH] = {FIGURE_SCRATCH, "its scratch grew"},
    [REGRESSION_ALU] = {FIGURE_ALU, "its ALU instructions grew"},
    [REGRESSION_FETCHES] = {FIGURE_FETCH, "its fetch instructions grew"},
    [REGRESSION_WRITES] = {FIGURE_WRITE, "its write instructions grew"},
};

static double value_of(const Summary *summary, Regression regression) {
    double value = summary->figures[REGRESSIONS[regression].figure];
    return regression == REGRESSION_DEAREST_PATH ? fmax(value, summary->dearest_seconds) : value;
}

static bool has_times(Pair pair) {
    return figure_is_comparable(pair, FIGURE_SECONDS);
}

// A slowdown can then hide behind the change in what is guessed.
static bool guesses_differ(Pair pair) {
    return pair.before->guessed_loops != pair.after->guessed_loops ||
           pair.before->arguments.count != pair.after->arguments.count;
}

// Instructions count only where the times can't be relied on.
static double most_instructions(Pair pair, double before, double room, double tolerance) {
    if (!pair_shares_model(pair) || (has_times(pair) && guesses_differ(pair)))
        return before * fmax(RELEASE_FACTOR, tolerance) + room;
    return has_times(pair) ? INFINITY : before * tolerance;
}

static double room_for_denormals(Pair pair) {
    const Gpu *gpu = gpu_find(pair.after->gpu);
    bool was_flushed = gpu && gpu->generation >= GENERATION_GCN5 &&
                       string_equal(pair.before->version, FIRST_VERSION);
    return was_flushed ? DENORMAL_INSTRUCTIONS * pair.after->transcendentals : 0;
}

static bool is_past_bound(Pair pair, Regression regression, double tolerance) {
    double before = value_of(pair.before, regression), after = value_of(pair.after, regression);
    bool same_model = pair_shares_model(pair);
    switch (regression) {
    case REGRESSION_TIME:
        return has_times(pair) && after > before * tolerance;
    case REGRESSION_DEAREST_PATH:
        return has_times(pair) && pair.after->guesses_branch && after > before * tolerance &&
               !is_past_bound(pair, REGRESSION_TIME, tolerance);
    case REGRESSION_WAVES:
        return after < (same_model ? before : before / RELEASE_WAVES_FACTOR);
    case REGRESSION_SCRATCH:
        return after > (same_model ? before : before * RELEASE_FACTOR + RELEASE_SCRATCH_BYTES);
    case REGRESSION_ALU:
        return after > most_instructions(pair, before,
                                         RELEASE_INSTRUCTIONS + room_for_denormals(pair),
                                         tolerance);
    default:
        return after > most_instructions(pair, before, RELEASE_ACCESSES, tolerance);
    }
}

double regression_share(Pair pair, Regression regression, double tolerance_percent) {
    if (!pair.before || !pair.after || pair_has_same_input(pair) ||
        !is_past_bound(pair, regression, 1 + tolerance_percent / 100 + ROUNDING_SHARE))
        return 0;
    double before = value_of(pair.before, regression);
    return fabs(value_of(pair.after, regression) - before) / fmax(before, 1e-30);
}

bool pair_regressed(Pair pair, double tolerance_percent) {
    for (Regression regression = 0; regression < REGRESSION_COUNT; regression++)
        if (regression_share(pair, regression, tolerance_percent) > 0)
            return true;
    return false;
}

const char *regression_text(Arena *arena, Pair pair, Regression regression,
                            double tolerance_percent) {
    double before = value_of(pair.before, regression), after = value_of(pair.after, regression);
    const char *wording = REGRESSIONS[regression].wording;
    if (REGRESSIONS[regression].figure == FIGURE_SECONDS)
        return arena_printf(arena, "%s from %s to %s (%s, and %g%% is tolerated)", wording,
                            figure_seconds(arena, before), figure_seconds(arena, after),
                            figure_change(arena, before, after), tolerance_percent);
    return arena_printf(arena, "%s from %.0f to %.0f%s", wording, before, after,
                        regression == REGRESSION_SCRATCH ? " bytes a thread" : "");
}

Finding regression_finding(Arena *arena, const char *kernel, Location location, GpuList gpus,
                           const char *what) {
    return (Finding){
        .rule = "regression",
        .summary = "A kernel is slower, has fewer wavefronts or takes more scratch than in the "
                   "baseline",
        .severity = SEVERITY_ERROR,
        .location = location,
        .kernel = kernel,
        .gpus = gpus,
        .message = arena_printf(arena, "'%s' has regressed: %s", kernel, what),
        .hint = "'kanalyze diff' shows what changed; if that is meant, renew the baseline"};
}

// A shader's dispatch is rounded up to whole groups, whose size may have changed.
static bool has_same_threads(const Summary *a, const Summary *b) {
    if (summary_threads(a) == summary_threads(b) || !summary_threads(a) || !summary_threads(b))
        return true;
    for (int d = 0; d < 3; d++)
        if (!b->has_whole_groups ||
            fabs(a->global[d] - b->global[d]) >= fmax(a->local[d], b->local[d]))
            return false;
    return true;
}

static const char *threads_text(Arena *arena, const Summary *summary) {
    return arena_printf(arena, "%s threads (--global %.0f%s%s)",
                        figure_count(arena, summary_threads(summary)), summary->global[0],
                        summary->global[1] * summary->global[2] > 1
                            ? arena_printf(arena, "x%.0f", summary->global[1])
                            : "",
                        summary->global[2] > 1 ? arena_printf(arena, "x%.0f", summary->global[2])
                                               : "");
}

static const char *launch_difference(Arena *arena, Pair pair) {
    const Summary *before = pair.before, *after = pair.after;
    bool both_assumed = before->global_assumed && after->global_assumed;
    if (!has_same_threads(before, after) && (has_times(pair) || !both_assumed))
        return arena_printf(arena, "it has %s, and had %s", threads_text(arena, after),
                            threads_text(arena, before));
    if (!has_times(pair) || pair_regressed(pair, 0))
        return NULL;
    for (int i = 0; i < before->arguments.count; i++) {
        NamedValue old = before->arguments.items[i];
        const char *value = named_value(after->arguments, old.name);
        if (value && !string_equal(value, old.value))
            return arena_printf(arena, "it has --arg %s=%s, and had %s=%s", old.name, value,
                                old.name, old.value);
    }
    if (fabs(after->clock_mhz - before->clock_mhz) > 0.5)
        return arena_printf(arena, "it has a clock of %.0f MHz, and had one of %.0f",
                            after->clock_mhz, before->clock_mhz);
    return NULL;
}

bool pair_is_comparable(Pair pair, Diagnostics *diagnostics) {
    const char *difference =
        pair_has_same_input(pair) ? NULL : launch_difference(diagnostics->arena, pair);
    return !difference ||
           diagnose(diagnostics, DIAGNOSTIC_ERROR, (Location){.file = pair.after->file},
                    "'%s' can't be compared, as the launches differ: %s; launch both alike, or "
                    "renew the baseline",
                    pair.after->kernel, difference);
}

void report_stranded(const Summary *now, const Summary *earlier, Diagnostics *diagnostics) {
    Arena *arena = diagnostics->arena;
    diagnose(diagnostics, DIAGNOSTIC_ERROR, (Location){.file = now->file},
             "'%s' has no result to compare with: it is now %s on %s, and was %s on %s; analyse "
             "both alike, or renew the baseline",
             now->kernel, figure_file(arena, now->file, now->defines), now->gpu,
             figure_file(arena, earlier->file, earlier->defines), earlier->gpu);
}

void report_other_model(const char *path, const Summary *stored, Diagnostics *diagnostics) {
    diagnose(diagnostics, DIAGNOSTIC_WARNING, (Location){.file = path},
             "this report is from kanalyze %s, which has another model, so its times are not "
             "compared, only its instructions, wavefronts and scratch; renew it",
             stored->version);
}
