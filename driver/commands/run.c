#include "driver/commands/run.h"

#include "driver/baseline/baseline.h"
#include "driver/output/depfile.h"
#include "driver/output/output.h"
#include "driver/requests/misnamed.h"
#include "driver/requests/unmatched.h"
#include "report/findings.h"
#include "report/messages.h"
#include "rules/rules.h"
#include "support/string_list.h"

#include <unistd.h>

typedef struct {
    Arena *arena;
    const Options *options;
    const ReportFormat *format;
    Report report;
    Baseline *baseline;
    Unmatched *unmatched;
    Misnamed *misnamed;
    Depfile depfile;
    StringSet *printed; // the messages so far, for message_is_new()
    bool shows_progress;
    int delivered, total, results;
    bool lost_a_kernel; // to an error, so that what its options match is not known
    Outcome outcome;
} Run;

static void show_progress(const Run *run) {
    if (run->shows_progress && run->delivered < run->total)
        fprintf(stderr, "Analysed %d of %d\r", run->delivered, run->total);
}

static void clear_progress(const Run *run) {
    if (run->shows_progress)
        fputs("\033[K", stderr);
}

static void print_new_messages(const Run *run, const Console *errors, const Analysis *analysis) {
    Analysis news = *analysis;
    news.messages.count = news.messages.capacity = 0;
    for (int i = 0; i < analysis->messages.count; i++)
        if (message_is_new(errors->arena, run->printed, analysis, &analysis->messages.items[i]))
            ARRAY_PUSH(errors->arena, &news.messages, analysis->messages.items[i]);
    // The text's tables have a row for what a chip lacks.
    const Options *options = run->options;
    bool has_tables = options->format == &text_format && !options->report.emitted &&
                      (options->command == COMMAND_ANALYZE || options->command == COMMAND_SWEEP);
    print_messages(errors, &news, !has_tables);
}

// A log must say why the run fails, even if the report goes to a file or to a program.
static void print_failing_findings(const Run *run, const Console *errors,
                                   const Analysis *analysis) {
    if (run->options->format == &text_format && run->report.console.stream == stdout)
        return;
    for (int i = 0; i < analysis->findings.count; i++)
        if (analysis->findings.items[i].severity >= run->options->fail_on)
            print_finding(errors, analysis, &analysis->findings.items[i]);
}

static void add_to_report(Run *run, Arena *scratch, const Analysis *analysis) {
    Console errors = console_on(scratch, stderr);
    print_new_messages(run, &errors, analysis);
    print_failing_findings(run, &errors, analysis);
    run->report.console.arena = scratch;
    run->format->add(&run->report, analysis);
    run->report.console.arena = run->arena;
    run->report.analyses_done++;
    fflush(run->report.console.stream);
    run->outcome =
        outcome_worse(run->outcome, outcome_of_analysis(analysis, run->options->fail_on));
}

// Moves the diagnostics into the report, as an analysis of no file.
static void report_diagnostics(Run *run, Diagnostics *diagnostics) {
    Analysis analysis = {0};
    for (int i = 0; i < diagnostics->count; i++)
        ARRAY_PUSH(run->arena, &analysis.messages, (Message){.diagnostic = diagnostics->items[i]});
    if (analysis.messages.count)
        add_to_report(run, run->arena, &analysis);
    diagnostics->count = 0;
}

static void note_dependencies(Run *run, Arena *scratch, const Request *request,
                              const Analysis *analysis) {
    depfile_add(&run->depfile, request->source.path);
    for (int i = 0; i < analysis->sources.count; i++)
        depfile_add(&run->depfile, analysis->sources.items[i].path);
    StringList scripts = request->rules ? rules_files(scratch, request->rules) : (StringList){0};
    for (int i = 0; i < scripts.count; i++)
        depfile_add(&run->depfile, scripts.items[i]);
}

static void deliver(void *context, const Request *request, const Analysis *delivered) {
    Run *run = context;
    Arena *scratch = arena_create();
    Analysis analysis = *delivered;
    run->results += analysis.results.count;
    for (int i = 0; i < analysis.messages.count; i++)
        run->lost_a_kernel |= message_is_failure(&analysis, &analysis.messages.items[i]);
    unmatched_observe(run->unmatched, &analysis);
    misnamed_observe(run->misnamed, request, &analysis);
    if (run->options->depfile)
        note_dependencies(run, scratch, request, &analysis);
    if (run->baseline)
        baseline_judge(scratch, run->baseline, &analysis);
    clear_progress(run);
    add_to_report(run, scratch, &analysis);
    run->delivered++;
    show_progress(run);
    arena_destroy(scratch);
}

static StringList define_names(Arena *arena, RequestList requests) {
    StringList names = {0};
    for (int i = 0; i < requests.count; i++) {
        Arena *scratch = arena_create();
        NamedValues defines = defines_of(scratch, requests.items[i].source.build_options);
        for (int j = 0; j < defines.count; j++)
            strings_add_once(arena, &names, defines.items[j].name);
        arena_destroy(scratch);
    }
    return names;
}

static bool open_output(const Run *run, RequestList requests, Output *output,
                        Diagnostics *diagnostics) {
    StringList inputs = {0};
    for (int i = 0; i < requests.count; i++)
        ARRAY_PUSH(run->arena, &inputs, requests.items[i].source.path);
    return output_spares(run->options->output, inputs, diagnostics) &&
           output_spares(run->options->depfile, inputs, diagnostics) &&
           output_open(output, run->options->output, diagnostics);
}

// A mistyped name must not cost the user an earlier report, which may be their baseline.
static void close_output(const Run *run, Output *output, Diagnostics *diagnostics) {
    if (run->results || !output->destination || access(output->destination, F_OK) != 0) {
        output_commit(output, diagnostics);
        return;
    }
    diagnose(diagnostics, DIAGNOSTIC_NOTE, (Location){0},
             "%s is left as it was, since nothing was analysed", output->path);
    output_discard(output);
}

// What can be said only once every file is done.
static void conclude(const Run *run, Diagnostics *diagnostics) {
    const char *kernel = run->options->source.kernel;
    if (!run->results && run->outcome < OUTCOME_BAD_INPUT)
        diagnose(diagnostics, DIAGNOSTIC_ERROR, (Location){0},
                 "nothing was analysed: there is no kernel%s that these GPUs can run",
                 kernel ? arena_printf(run->arena, " named '%s'", kernel) : "");
    if (run->results && !run->lost_a_kernel) {
        unmatched_report(run->unmatched, diagnostics);
        misnamed_report(run->misnamed, diagnostics);
    }
    if (run->results && run->baseline)
        baseline_conclude(run->baseline, diagnostics);
}

static void write_depfile(Run *run, Diagnostics *diagnostics) {
    const Options *options = run->options;
    StringList reports = run->baseline ? baseline_files(run->baseline) : (StringList){0};
    for (int i = 0; i < reports.count; i++)
        depfile_add(&run->depfile, reports.items[i]);
    depfile_write(&run->depfile, options->depfile,
                  options->output ? options->output : options->depfile, diagnostics);
}

static void write_report(Run *run, RequestList requests, const Output *output,
                         Diagnostics *diagnostics) {
    const Options *options = run->options;
    if (run->format->begin)
        run->format->begin(&run->report);
    report_diagnostics(run, diagnostics);
    show_progress(run);
    analyze(requests, &(AnalyzeOptions){.workers = options->workers,
                                        .timeout_seconds = options->timeout_seconds,
                                        .memory_mib = options->memory_mib,
                                        .deliver = deliver,
                                        .context = run,
                                        .delivery_is_brief = output->destination != NULL});
    conclude(run, diagnostics);
    report_diagnostics(run, diagnostics);
    if (run->format->end)
        run->format->end(&run->report);
}

Outcome run_report(Arena *arena, const Options *options, RequestList requests,
                   const ReportFormat *format, void *state, Diagnostics *diagnostics) {
    Run run = {.arena = arena,
               .options = options,
               .format = format,
               .depfile = {.arena = arena},
               .unmatched = unmatched_create(arena, options),
               .misnamed = misnamed_create(arena),
               .shows_progress = requests.count > 1 && isatty(STDERR_FILENO),
               .total = requests.count};
    Output output;
    if (!open_output(&run, requests, &output, diagnostics))
        return OUTCOME_BAD_INPUT;
    if (options->baseline)
        run.baseline = baseline_load(arena, options, requests, diagnostics);
    run.report = (Report){.console = console_on(arena, output.stream),
                          .arena = arena,
                          .options = options->report,
                          .state = state};
    run.report.options.define_names = define_names(arena, requests);
    run.printed = &(StringSet){.arena = arena};
    write_report(&run, requests, &output, diagnostics);
    close_output(&run, &output, diagnostics);
    if (options->depfile)
        write_depfile(&run, diagnostics);
    return run.outcome;
}
