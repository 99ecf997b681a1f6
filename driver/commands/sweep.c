// `kanalyze sweep`: one request for every combination of the --vary values, ranked by time.
#include "driver/commands/command.h"
#include "driver/commands/run.h"
#include "driver/requests/requests.h"
#include "report/csv.h"
#include "report/figures.h"
#include "report/json_report.h"
#include "report/ranking.h"
#include "support/string_list.h"

#include <ctype.h>
#include <string.h>

enum { MAX_COMBINATIONS = 10000 };

typedef struct {
    Arena *arena;
    const Options *options;
    StringList names;
    ARRAY(StringList) values;       // for each name
    ARRAY(StringList) combinations; // for each request: one value for each name
    int delivered;
    bool *mentioned;           // for each name: some source has it
    Trials trials, uncompiled; // the latter are of no kernel
    StringList contests;
    json_t *report;
} Sweep;

static bool is_size(const char *name) {
    return strcmp(name, "local") == 0 || strcmp(name, "global") == 0;
}

// Commas within parentheses belong to a value: "(float2)(0,1)".
static StringList split_values(Arena *arena, const char *list) {
    char *marked = arena_strdup(arena, list);
    int depth = 0;
    for (char *next = marked; *next; next++) {
        depth += (*next == '(') - (*next == ')');
        if (*next == ',' && depth <= 0)
            *next = '\n';
    }
    StringList pieces = strings_split(arena, marked, "\n"), values = {0};
    for (int i = 0; i < pieces.count; i++)
        if (*pieces.items[i])
            strings_add_once(arena, &values, pieces.items[i]);
    return values;
}

// Returns how many combinations there are, or 0 with the reason in `diagnostics`.
static int read_variations(Sweep *sweep, Diagnostics *diagnostics) {
    NamedValues variations = sweep->options->variations;
    if (!variations.count)
        return diagnose(diagnostics, DIAGNOSTIC_ERROR, (Location){0},
                        "sweep needs something to vary, such as --vary TILE=8,16 or --vary "
                        "local=64,256");
    double count = 1;
    for (int i = 0; i < variations.count; i++) {
        StringList values = split_values(sweep->arena, variations.items[i].value);
        if (!values.count)
            return diagnose(diagnostics, DIAGNOSTIC_ERROR, (Location){0}, "--vary %s has no value",
                            variations.items[i].name);
        ARRAY_PUSH(sweep->arena, &sweep->names, variations.items[i].name);
        ARRAY_PUSH(sweep->arena, &sweep->values, values);
        count *= values.count;
    }
    if (count > MAX_COMBINATIONS)
        return diagnose(diagnostics, DIAGNOSTIC_LIMIT, (Location){0},
                        "the sweep has %.0f combinations, over the limit of %d", count,
                        MAX_COMBINATIONS);
    return (int)count;
}

// The last name varies fastest.
static StringList combination_at(const Sweep *sweep, int index) {
    int count = sweep->names.count;
    StringList values = {ARENA_ARRAY(sweep->arena, const char *, count), count, count};
    for (int i = count - 1; i >= 0; i--) {
        StringList choices = sweep->values.items[i];
        values.items[i] = choices.items[index % choices.count];
        index /= choices.count;
    }
    return values;
}

// A combination is the command line with more options, so the project's settings see it as such.
static Options options_with(const Sweep *sweep, Options options, StringList values) {
    StringList *words = &options.source.build_options;
    words->capacity = words->count;
    for (int i = 0; i < sweep->names.count; i++) {
        const char *name = sweep->names.items[i];
        if (is_size(name)) {
            *(strcmp(name, "local") == 0 ? &options.local : &options.global) = values.items[i];
            continue;
        }
        ARRAY_PUSH(sweep->arena, words, arena_printf(sweep->arena, "-U%s", name)); // over any -D
        ARRAY_PUSH(sweep->arena, words,
                   arena_printf(sweep->arena, "-D%s=%s", name, values.items[i]));
    }
    return options;
}

// `permutation` is what the settings vary beside the sweep, or NULL.
static const char *describe(const Sweep *sweep, StringList values, const char *permutation) {
    StringList parts = {0};
    for (int i = 0; i < values.count; i++)
        ARRAY_PUSH(sweep->arena, &parts,
                   arena_printf(sweep->arena, "%s=%s", sweep->names.items[i], values.items[i]));
    if (permutation)
        ARRAY_PUSH(sweep->arena, &parts, permutation);
    return strings_join(sweep->arena, parts, ", ");
}

static RequestList build_requests(Sweep *sweep, int count, Diagnostics *diagnostics) {
    Options base = *sweep->options;
    RequestList requests = {0};
    if (count)
        requests_read_streams(sweep->arena, &base, diagnostics);
    for (int i = 0; i < count && !diagnostics_failed(diagnostics); i++) {
        StringList values = combination_at(sweep, i);
        Options options = options_with(sweep, base, values);
        RequestList some = requests_build(sweep->arena, &options, diagnostics);
        for (int j = 0; j < some.count; j++) {
            some.items[j].variant = describe(sweep, values, some.items[j].variant);
            some.items[j].rules = NULL;
            some.items[j].may_not_fit = true;
            ARRAY_PUSH(sweep->arena, &requests, some.items[j]);
            ARRAY_PUSH(sweep->arena, &sweep->combinations, values);
        }
    }
    return requests;
}

// Results compete if they differ in nothing but what is varied.
static void add_trial(Sweep *sweep, Arena *scratch, const Analysis *analysis, const Gpu *gpu,
                      Trial trial) {
    NamedValues fixed = {0};
    for (int i = 0; i < analysis->defines.count; i++)
        if (strings_find(sweep->names, analysis->defines.items[i].name) < 0)
            ARRAY_PUSH(scratch, &fixed, analysis->defines.items[i]);
    trial.summary.file = arena_strdup(sweep->arena, figure_file(scratch, analysis->file, fixed));
    trial.order = sweep->delivered;
    trial.values = sweep->combinations.items[sweep->delivered];
    trial.gpu_name = gpu->short_name;
    if (!trial.summary.kernel) {
        ARRAY_PUSH(sweep->arena, &sweep->uncompiled, trial);
        return;
    }
    trial.contest = strings_add_once(
        sweep->arena, &sweep->contests,
        arena_printf(scratch, "%s\n%s\n%s", trial.summary.file, trial.summary.kernel, gpu->id));
    ARRAY_PUSH(sweep->arena, &sweep->trials, trial);
}

// A combination that didn't compile has lost every contest of its file on its GPU.
static void enter_uncompiled(Sweep *sweep) {
    Trials entrants = sweep->trials;
    for (int i = 0, contest = 0; i < entrants.count; i++) {
        const Trial *first = &entrants.items[i];
        if (first->contest != contest)
            continue;
        for (int k = 0; k < sweep->uncompiled.count; k++) {
            Trial trial = sweep->uncompiled.items[k];
            trial.contest = contest;
            trial.summary.kernel = first->summary.kernel;
            if (string_equal(trial.summary.file, first->summary.file) &&
                string_equal(trial.gpu_name, first->gpu_name))
                ARRAY_PUSH(sweep->arena, &sweep->trials, trial);
        }
        contest++;
    }
}

// Only the first of its errors, for each kernel on each GPU.
static void add_failures(Sweep *sweep, Arena *scratch, const Analysis *analysis) {
    StringList failed = {0};
    for (int i = 0; i < analysis->messages.count; i++) {
        const Message *message = &analysis->messages.items[i];
        const char *kernel = message->kernel ? arena_strdup(sweep->arena, message->kernel) : NULL;
        for (int j = 0; j < message->gpus.count && message->diagnostic.kind > DIAGNOSTIC_WARNING;
             j++) {
            const Gpu *gpu = message->gpus.items[j];
            int known = failed.count;
            if (strings_add_once(scratch, &failed,
                                 arena_printf(scratch, "%s %s", gpu->id, kernel ? kernel : "")) ==
                known)
                add_trial(
                    sweep, scratch, analysis, gpu,
                    (Trial){.summary.kernel = kernel,
                            .failure = arena_strdup(sweep->arena, message->diagnostic.message)});
        }
    }
}

static bool mentions(const char *text, const char *name) {
    for (const char *found = text; (found = strstr(found, name)); found++) {
        unsigned char before = found > text ? found[-1] : ' ', after = found[strlen(name)];
        if (!isalnum(before) && before != '_' && !isalnum(after) && after != '_')
            return true;
    }
    return false;
}

static void add(Report *report, const Analysis *analysis) {
    Sweep *sweep = report->state;
    Arena *scratch = report->console.arena;
    json_report_add_remarks(sweep->report, analysis);
    if (!analysis->file)
        return;
    for (int i = 0; i < analysis->results.count; i++) {
        const Result *result = &analysis->results.items[i];
        Trial trial = {.result = result_to_json(result, report->options.listing)};
        trial.summary = summary_of(sweep->arena, result);
        add_trial(sweep, scratch, analysis, result->gpu, trial);
    }
    add_failures(sweep, scratch, analysis);
    for (int i = 0; i < sweep->names.count; i++)
        sweep->mentioned[i] |= strings_find(analysis->unused_macros, sweep->names.items[i]) < 0;
    sweep->delivered++;
}

static void end(Report *report) {
    Sweep *sweep = report->state;
    enter_uncompiled(sweep);
    trials_rank(sweep->trials);
    json_t *results = json_object_get(sweep->report, "results");
    for (int i = 0; i < sweep->trials.count; i++)
        if (sweep->trials.items[i].result)
            json_array_append_new(results, sweep->trials.items[i].result);
    if (sweep->options->format == &json_format)
        json_report_print(report->console.stream, sweep->report);
    else if (sweep->options->format == &csv_format)
        csv_print_table(&report->console, csv_result_columns(sweep->arena, &report->options),
                        results);
    else
        ranking_print_text(&report->console, sweep->names, sweep->trials);
}

static void warn_of_idle_names(const Sweep *sweep, Diagnostics *diagnostics) {
    const char *global = sweep->options->global, *local = sweep->options->local;
    for (int i = 0; i < sweep->names.count && sweep->trials.count; i++) {
        const char *name = sweep->names.items[i];
        if (!sweep->mentioned[i] && !is_size(name) && !(global && mentions(global, name)) &&
            !(local && mentions(local, name)))
            diagnose(diagnostics, DIAGNOSTIC_WARNING, (Location){0},
                     "--vary %s has no effect: the source doesn't use that macro", name);
    }
}

Outcome command_sweep(Arena *arena, const Options *options, Diagnostics *diagnostics) {
    static const ReportFormat RANKER = {.id = "sweep", .add = add, .end = end};
    Sweep sweep = {.arena = arena, .options = options};
    int count = format_is_tabular(options, diagnostics) ? read_variations(&sweep, diagnostics) : 0;
    RequestList requests = build_requests(&sweep, count, diagnostics);
    if (diagnostics_failed(diagnostics))
        return OUTCOME_BAD_INPUT;
    sweep.mentioned = ARENA_ARRAY(arena, bool, sweep.names.count);
    sweep.report = json_report_create();
    Outcome outcome = run_report(arena, options, requests, &RANKER, &sweep, diagnostics);
    json_decref(sweep.report);
    warn_of_idle_names(&sweep, diagnostics);
    return outcome;
}
