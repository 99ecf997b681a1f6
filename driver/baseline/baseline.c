#include "driver/baseline/baseline.h"

#include "driver/baseline/stored.h"
#include "driver/requests/inputs.h"
#include "report/figures.h"
#include "results/matching.h"
#include "support/string_list.h"

#include <math.h>

struct Baseline {
    const Options *options;
    StoredReports stored;
    Matcher *matcher;
    int compared;
    bool knows_a_file;
};

Baseline *baseline_load(Arena *arena, const Options *options, RequestList requests,
                        Diagnostics *diagnostics) {
    Baseline *baseline = ARENA_NEW(arena, Baseline);
    *baseline = (Baseline){.options = options, .stored = {.arena = arena}};
    if (!stored_load(&baseline->stored, options->baseline, diagnostics))
        return NULL;
    if (!baseline->stored.results.count) {
        diagnose(diagnostics, DIAGNOSTIC_ERROR, (Location){.file = options->baseline},
                 "the baseline holds no result");
        return NULL;
    }
    StringList files = {0};
    for (int i = 0; i < requests.count; i++)
        ARRAY_PUSH(arena, &files, requests.items[i].source.path);
    baseline->matcher = matcher_create(arena, baseline->stored.results, files, requests.count == 1);
    return baseline;
}

static const char *slowdown_text(Arena *arena, Pair pair, double tolerance_percent) {
    double before = pair.before->figures[FIGURE_SECONDS],
           after = pair.after->figures[FIGURE_SECONDS];
    const char *launches = "";
    if (pair.before->threads != pair.after->threads && pair.before->threads > 0)
        launches = arena_printf(arena, ", for %s threads instead of %s",
                                figure_count(arena, pair.after->threads),
                                figure_count(arena, pair.before->threads));
    return arena_printf(arena, "its time rose from %s to %s (%s, and %g%% is tolerated)%s",
                        figure_seconds(arena, before), figure_seconds(arena, after),
                        figure_change(arena, before, after), tolerance_percent, launches);
}

static const char *regression_text(Arena *arena, Pair pair, Figure figure,
                                   double tolerance_percent) {
    if (figure == FIGURE_SECONDS)
        return slowdown_text(arena, pair, tolerance_percent);
    return arena_printf(arena,
                        figure == FIGURE_WAVES
                            ? "its wavefronts on a compute unit fell from %.0f to %.0f"
                            : "its scratch grew from %.0f to %.0f bytes a thread",
                        pair.before->figures[figure], pair.after->figures[figure]);
}

static double worsening(Pair pair, Figure figure) {
    double before = pair.before->figures[figure];
    return fabs(pair.after->figures[figure] - before) / fmax(before, 1e-30);
}

static void add_regression(Arena *arena, Analysis *analysis, const Kernel *kernel, GpuList gpus,
                           const Gpu *quoted, const char *what) {
    Finding finding = {
        .rule = "regression",
        .summary = "A kernel is slower, has fewer wavefronts or takes more scratch than in the "
                   "baseline",
        .severity = SEVERITY_ERROR,
        .location = kernel->location.file ? kernel->location : (Location){.file = analysis->file},
        .kernel = kernel->name,
        .gpus = gpus,
        .quoted = gpus.count > 1 ? quoted : NULL,
        .message = arena_printf(arena, "'%s' has regressed: %s", kernel->name, what),
        .hint = "'kanalyze diff' shows what changed; if that is meant, renew the baseline"};
    ARRAY_PUSH(arena, &analysis->findings, finding);
}

// One finding for all the GPUs on which the figure regressed, with the numbers of the worst.
static void judge_figure(Arena *arena, const Baseline *baseline, Analysis *analysis,
                         const Result *results, Pairs pairs, Figure figure) {
    double tolerance_percent = baseline->options->tolerance_percent;
    GpuList gpus = {0};
    int worst = -1;
    for (int i = 0; i < pairs.count; i++) {
        if (!figure_regressed(pairs.items[i], figure, tolerance_percent))
            continue;
        ARRAY_PUSH(arena, &gpus, results[i].gpu);
        if (worst < 0 || worsening(pairs.items[i], figure) > worsening(pairs.items[worst], figure))
            worst = i;
    }
    if (worst >= 0)
        add_regression(arena, analysis, results[worst].program->kernel, gpus, results[worst].gpu,
                       regression_text(arena, pairs.items[worst], figure, tolerance_percent));
}

// The GPUs that ran the kernel, and now lack something that it needs. `now` is any of its results.
static void judge_lost_gpus(Arena *arena, Baseline *baseline, Analysis *analysis,
                            const Kernel *kernel, Summary now) {
    GpuList lost = {0};
    for (int i = 0; i < analysis->messages.count; i++) {
        const Message *message = &analysis->messages.items[i];
        if (message->diagnostic.kind != DIAGNOSTIC_UNSUPPORTED ||
            (message->kernel && !string_equal(message->kernel, kernel->name)))
            continue;
        for (int k = 0; k < message->gpus.count; k++) {
            now.gpu = message->gpus.items[k]->id;
            if (matcher_take(baseline->matcher, &now))
                ARRAY_PUSH(arena, &lost, message->gpus.items[k]);
        }
    }
    if (lost.count)
        add_regression(arena, analysis, kernel, lost, NULL, "it can no longer run");
}

void baseline_judge(Arena *arena, Baseline *baseline, Analysis *analysis) {
    baseline->knows_a_file |= matcher_knows_file(baseline->matcher, analysis->file);
    for (int first = 0, end; first < analysis->results.count; first = end) {
        end = analysis_kernel_end(analysis, first);
        Pairs pairs = {0};
        for (int i = first; i < end; i++) {
            Summary *now = ARENA_NEW(arena, Summary);
            *now = summary_of(arena, &analysis->results.items[i]);
            ARRAY_PUSH(arena, &pairs, (Pair){matcher_take(baseline->matcher, now), now});
            baseline->compared += ARRAY_LAST(&pairs).before != NULL;
        }
        for (Figure figure = 0; figure < FIGURE_COUNT; figure++)
            judge_figure(arena, baseline, analysis, &analysis->results.items[first], pairs, figure);
        judge_lost_gpus(arena, baseline, analysis, analysis->results.items[first].program->kernel,
                        *pairs.items[0].after);
    }
}

void baseline_conclude(const Baseline *baseline, Diagnostics *diagnostics) {
    if (baseline->compared)
        return;
    // A build checks its files one by one against a folder, and a new one must not break it.
    const char *path = baseline->options->baseline;
    bool is_new_file = is_folder(path) && !baseline->knows_a_file;
    diagnose(diagnostics, is_new_file ? DIAGNOSTIC_WARNING : DIAGNOSTIC_ERROR,
             (Location){.file = path}, "nothing was compared: the baseline has %s",
             baseline->knows_a_file ? "none of these kernels with these macros on these GPUs"
                                    : "no result from the files that were analysed");
}

StringList baseline_files(const Baseline *baseline) {
    return baseline->stored.files;
}
