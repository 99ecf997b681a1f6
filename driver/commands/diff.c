// `kanalyze diff OLD NEW`. Each side is a source, a report, or a folder of either.
#include "driver/baseline/stored.h"
#include "driver/commands/command.h"
#include "driver/commands/run.h"
#include "driver/output/output.h"
#include "driver/requests/inputs.h"
#include "driver/requests/requests.h"
#include "frontend/source.h"
#include "report/changes.h"
#include "results/matching.h"
#include "support/string_list.h"
#include "support/text.h"

typedef struct {
    const char *path;
    Options options; // for a source
    StoredReports stored;
    bool is_source;
} Side;

// Reads the side if it is reports. Returns false if that fails.
static bool open_side(Arena *arena, Side *side, Diagnostics *diagnostics) {
    if (is_folder(side->path)) {
        Diagnostics complaints = {.arena = arena};
        stored_load(&side->stored, side->path, &complaints);
        side->is_source = !side->stored.files.count;
        for (int i = 0; i < complaints.count && !side->is_source; i++)
            ARRAY_PUSH(arena, diagnostics, complaints.items[i]);
        return side->is_source || !complaints.count;
    }
    if (ends_with(side->path, ".json"))
        return stored_load(&side->stored, side->path, diagnostics);
    SourceFile file;
    if (!input_read(arena, side->path, MAX_SOURCE_MIB, &file, diagnostics))
        return false;
    side->is_source = !looks_like_json(file.text, file.length);
    if (!side->is_source)
        return stored_parse(&side->stored, &file, diagnostics);
    if (is_stream(side->path))
        ARRAY_PUSH(arena, &side->options.source.overlays, file);
    side->path = file.path;
    return true;
}

static void keep_summaries(Report *report, const Analysis *analysis) {
    StoredReports *stored = report->state;
    for (int i = 0; i < analysis->results.count; i++)
        ARRAY_PUSH(stored->arena, &stored->results,
                   summary_of(stored->arena, &analysis->results.items[i]));
}

static GpuList gpus_in(Arena *arena, Summaries results) {
    GpuList gpus = {0};
    for (int i = 0; i < results.count; i++) {
        const Gpu *gpu = gpu_find(results.items[i].gpu);
        if (gpu && !gpu_list_has(gpus, gpu))
            ARRAY_PUSH(arena, &gpus, gpu);
    }
    return gpus;
}

static Outcome analyze_side(Arena *arena, Side *side, const Side *other, Diagnostics *diagnostics) {
    static const ReportFormat KEEPER = {.id = "diff", .add = keep_summaries};
    Options *options = &side->options;
    options->inputs = (StringList){&side->path, 1, 1};
    options->output = NULL;
    if (!options->gpus.count && !other->is_source)
        options->gpus = gpus_in(arena, other->stored.results);
    RequestList requests = requests_build(arena, options, diagnostics);
    for (int i = 0; i < requests.count; i++)
        requests.items[i].rules = NULL;
    return run_report(arena, options, requests, &KEEPER, &side->stored, diagnostics);
}

// -k and --gpu choose among a report's results as they do for a source.
static Summaries chosen_results(const Options *options, Summaries results) {
    int kept = 0;
    for (int i = 0; i < results.count; i++) {
        const Summary *result = &results.items[i];
        bool on_gpu = !options->gpus.count;
        for (int j = 0; j < options->gpus.count; j++)
            on_gpu |= string_equal(options->gpus.items[j]->id, result->gpu);
        if (on_gpu &&
            (!options->source.kernel || string_equal(options->source.kernel, result->kernel)))
            results.items[kept++] = *result;
    }
    results.count = kept;
    return results;
}

static bool any_in_common(Pairs pairs) {
    for (int i = 0; i < pairs.count; i++)
        if (pairs.items[i].before && pairs.items[i].after)
            return true;
    return false;
}

static bool any_regression(Pairs pairs, double tolerance_percent) {
    for (int i = 0; i < pairs.count; i++)
        for (Figure figure = 0; figure < FIGURE_COUNT; figure++)
            if (figure_regressed(pairs.items[i], figure, tolerance_percent))
                return true;
    return false;
}

static void print_changes(Arena *arena, const Options *options, Pairs pairs,
                          Diagnostics *diagnostics) {
    Output output;
    if (!output_open(&output, options->output, diagnostics))
        return;
    Console console = console_on(arena, output.stream);
    if (options->format == &json_format)
        changes_print_json(&console, pairs);
    else if (options->format == &csv_format)
        changes_print_csv(&console, pairs);
    else
        changes_print_text(&console, pairs);
    output_commit(&output, diagnostics);
}

Outcome command_diff(Arena *arena, const Options *options, Diagnostics *diagnostics) {
    Side sides[2];
    bool opened = format_is_tabular(options, diagnostics) &&
                  output_spares(options->output, options->inputs, diagnostics);
    for (int i = 0; i < 2 && opened; i++) {
        sides[i] = (Side){options->inputs.items[i], *options, {.arena = arena}, false};
        opened = open_side(arena, &sides[i], diagnostics);
    }
    if (!opened)
        return OUTCOME_BAD_INPUT;

    Outcome outcome = OUTCOME_PASSED;
    for (int i = 0; i < 2; i++) {
        Side *side = &sides[i];
        if (side->is_source)
            outcome = outcome_worse(outcome, analyze_side(arena, side, &sides[1 - i], diagnostics));
        side->stored.results = chosen_results(options, side->stored.results);
        if (side->stored.results.count)
            continue;
        if (!side->is_source)
            diagnose(diagnostics, DIAGNOSTIC_ERROR, (Location){.file = side->path},
                     "there is no result here to compare");
        return outcome_worse(outcome, OUTCOME_BAD_INPUT);
    }
    Pairs pairs = match_runs(arena, sides[0].stored.results, sides[1].stored.results);
    print_changes(arena, options, pairs, diagnostics);
    if (options->has_tolerance && !any_in_common(pairs))
        diagnose(diagnostics, DIAGNOSTIC_ERROR, (Location){0},
                 "nothing was compared: the two sides have no result in common");
    bool fails = options->has_tolerance && any_regression(pairs, options->tolerance_percent);
    return outcome_worse(outcome, fails ? OUTCOME_FLAGGED : OUTCOME_PASSED);
}
