// `kanalyze profile -- PROGRAM`: runs an OpenCL program as if on a card, and reports its launches.
// All that can be wrong with the command line is found before the program starts.
#include "driver/baseline/stored.h"
#include "driver/commands/command.h"
#include "driver/output/output.h"
#include "driver/profile/measured.h"
#include "driver/profile/profile_gate.h"
#include "driver/profile/saved_settings.h"
#include "driver/profile/session.h"
#include "driver/requests/inputs.h"
#include "driver/requests/requests.h"
#include "frontend/encoding.h"
#include "frontend/source.h"
#include "report/messages.h"
#include "support/paths.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum { MAX_MEASURED_MIB = 256 };

static const char DEFAULT_GPU[] = "hd7970";

typedef struct {
    Arena *arena;
    const Options *options;
    Diagnostics *diagnostics;
    Recording recording;
    MeasuredRows measured;
    StoredReports baseline;
    OutputGuard *guard;
    Output output;
} Profiling;

static bool choose_gpu(Profiling *profiling) {
    const Options *options = profiling->options;
    Request request = request_from_options(options, NULL);
    if (!request.gpus.count)
        ARRAY_PUSH(profiling->arena, &request.gpus, gpu_find(DEFAULT_GPU));
    if (options->source.build_options.count)
        return diagnose(profiling->diagnostics, DIAGNOSTIC_ERROR, (Location){0},
                        "%s: the program gives its own build options",
                        *options->source.build_options.items);
    if (request.gpus.count > 1)
        return diagnose(profiling->diagnostics, DIAGNOSTIC_ERROR, (Location){0},
                        "a program runs on one card, so give --gpu one");
    request_finish(profiling->arena, options, &request, profiling->diagnostics);
    profiling->recording.gpu = *request.gpus.items;
    return true;
}

static bool read_measured(Profiling *profiling, const char *path) {
    Text text = {.arena = profiling->arena};
    SourceFile file;
    guard_note(profiling->guard, path);
    if (!input_read_within(text.arena, path, MAX_MEASURED_MIB, profiling->options->timeout_seconds,
                           &file, profiling->diagnostics))
        return false;
    if (!decode_text(file.text, file.length, &text))
        return diagnose(profiling->diagnostics, DIAGNOSTIC_ERROR, (Location){.file = path},
                        "this is not a text file");
    profiling->measured = measured_parse(
        text.arena, (SourceFile){path, text_string(&text), text.length}, profiling->diagnostics);
    return profiling->measured.count;
}

static bool read_baseline(Profiling *profiling, const char *path) {
    const Options *options = profiling->options;
    profiling->baseline = stored_for(profiling->arena, options);
    if (!stored_load(&profiling->baseline, path, profiling->diagnostics))
        return false;
    guard_note_baseline(profiling->guard, profiling->baseline.files,
                        options->format == &json_format ? options->output : NULL);
    return (profiling->baseline.results.count && profiling->baseline.results.items->calls > 0) ||
           diagnose(
               profiling->diagnostics, DIAGNOSTIC_ERROR, (Location){.file = path},
               "the baseline is not a profile; write one with 'kanalyze profile -o FILE.json'");
}

static bool check_settings_path(Profiling *profiling, const char *path) {
    Arena *arena = profiling->arena;
    const char *report = profiling->options->output;
    if (report && source_same_file(path_absolute(arena, report), path_absolute(arena, path)))
        return diagnose(profiling->diagnostics, DIAGNOSTIC_ERROR, (Location){0},
                        "two outputs would both be written to %s", path);
    Output trial;
    if (!settings_may_be_saved(arena, path, profiling->diagnostics) ||
        !output_open(&trial, &(OutputGuard){.arena = arena, .renewable = path}, path,
                     profiling->diagnostics))
        return false;
    output_discard(&trial);
    return true;
}

// The events go to a file, so that memory doesn't grow with the calls.
static bool keep_events(Profiling *profiling) {
    const Options *options = profiling->options;
    if (options->format != &rcprof_format && options->format != &html_format && !options->measured)
        return true;
    profiling->recording.events = output_nameless_file();
    return profiling->recording.events ||
           diagnose(profiling->diagnostics, DIAGNOSTIC_ERROR, (Location){0},
                    "can't make a temporary file: %s", strerror(errno));
}

static bool prepare(Profiling *profiling) {
    const Options *options = profiling->options;
    Diagnostics *diagnostics = profiling->diagnostics;
    return choose_gpu(profiling) &&
           (!options->measured || read_measured(profiling, options->measured)) &&
           (!options->baseline || read_baseline(profiling, options->baseline)) &&
           (!options->saved_settings || check_settings_path(profiling, options->saved_settings)) &&
           guard_allows_outputs(profiling->guard, options, diagnostics) &&
           output_open(&profiling->output, profiling->guard,
                       options->output ? options->output : "/dev/stderr", diagnostics) &&
           keep_events(profiling);
}

// Moves the diagnostics into the recording, so that every format has them.
static void keep_diagnostics(Profiling *profiling) {
    Analysis remarks = {0};
    for (int i = 0; i < profiling->diagnostics->count; i++)
        ARRAY_PUSH(profiling->arena, &remarks.messages,
                   (Message){.diagnostic = profiling->diagnostics->items[i]});
    profiling->diagnostics->count = 0;
    if (remarks.messages.count)
        ARRAY_PUSH(profiling->arena, &profiling->recording.remarks, remarks);
}

// The compilers' warnings are the program's own affair, and stay in the JSON. If the report is on
// stderr and is for a program to read, it stands there alone.
static Outcome print_troubles(const Profiling *profiling, Analyses analyses) {
    const Options *options = profiling->options;
    Console console = console_on(profiling->arena, stderr);
    bool is_heard = options->output ||
                    (options->format != &json_format && options->format != &sarif_format) ||
                    !profiling->recording.ranking.count;
    Outcome outcome = OUTCOME_PASSED;
    for (int i = 0; i < analyses.count; i++) {
        const Analysis *analysis = &analyses.items[i];
        guard_note_analysis(profiling->guard, &(Request){0}, analysis);
        outcome = outcome_worse(outcome, outcome_of_analysis(analysis, options->fail_on));
        for (int k = 0; k < analysis->messages.count && is_heard; k++) {
            const Diagnostic *diagnostic = &analysis->messages.items[k].diagnostic;
            if (!analysis->file || diagnostic->kind > DIAGNOSTIC_WARNING)
                print_diagnostic(&console, diagnostic, analysis->sources);
        }
        for (int k = 0; k < analysis->findings.count && options->output; k++)
            if (analysis->findings.items[k].severity >= options->fail_on)
                print_finding(&console, analysis, &analysis->findings.items[k]);
    }
    return outcome;
}

static void print_report(const Profiling *profiling, Analyses analyses) {
    const Options *options = profiling->options;
    const ReportFormat *format = options->format;
    Report report = {console_on(profiling->arena, profiling->output.stream), profiling->arena,
                     .options = options->report};
    if (format == &text_format || format == &markdown_format) {
        report.console.is_markdown = format == &markdown_format;
        recording_print_text(&report.console, &profiling->recording);
    } else if (format == &json_format) {
        recording_print_json(&report.console, &profiling->recording, options->report.listing);
    } else if (format == &rcprof_format) {
        recording_print_rcprof(&report.console, &profiling->recording);
    } else if (format == &html_format) {
        recording_print_html(&report, &profiling->recording);
    } else {
        format->begin(&report);
        for (; report.analyses_done < analyses.count; report.analyses_done++)
            format->add(&report, &analyses.items[report.analyses_done]);
        if (format->end)
            format->end(&report);
    }
}

static Outcome conclude(Profiling *profiling, SessionEnd end) {
    Arena *arena = profiling->arena;
    const Options *options = profiling->options;
    Recording *recording = &profiling->recording;
    Diagnostics *diagnostics = profiling->diagnostics;
    bool has_launches = recording->ranking.count > 0;
    if (recording->events && !recording_rewind(recording))
        diagnose(diagnostics, DIAGNOSTIC_LIMIT, (Location){0},
                 "there was no room for a temporary file, so the list of calls is cut short");
    if (options->measured && has_launches)
        measured_apply(arena, profiling->measured, options->measured, recording, diagnostics);
    if (options->baseline && has_launches)
        profile_judge(arena, recording, profiling->baseline.results, options->baseline,
                      options->tolerance_percent, diagnostics);
    if (options->baseline && end.was_interrupted)
        diagnose(diagnostics, DIAGNOSTIC_ERROR, (Location){0},
                 "the run was interrupted, so it does not pass its baseline");
    if (options->saved_settings && recording->launches.count)
        settings_save(arena, options->saved_settings, recording, end.recorder, diagnostics);
    keep_diagnostics(profiling);

    Analyses analyses = recording_analyses(arena, recording);
    Outcome outcome = print_troubles(profiling, analyses);
    if (end.status)
        outcome = OUTCOME_OF_PROGRAM + end.status;
    if (profiling->guard->renewable && outcome != OUTCOME_PASSED) {
        diagnose(diagnostics, DIAGNOSTIC_NOTE, (Location){0},
                 "%s is left as it was, since this run did not pass it", options->output);
    } else if (has_launches) {
        print_report(profiling, analyses);
        output_commit(&profiling->output, diagnostics);
    }
    return outcome;
}

Outcome command_profile(Arena *arena, const Options *options, Diagnostics *diagnostics) {
    Profiling profiling = {arena, options, diagnostics,
                           .recording.command = strings_join(arena, options->inputs, " "),
                           .guard = guard_create(arena, options, (RequestList){0})};
    SessionEnd end = {0};
    if (prepare(&profiling))
        end = session_run(arena, options, &profiling.recording, diagnostics);
    Outcome outcome = end.recorder ? conclude(&profiling, end) : OUTCOME_BAD_INPUT;
    output_discard(&profiling.output);
    if (profiling.recording.events)
        fclose(profiling.recording.events);
    return outcome;
}
