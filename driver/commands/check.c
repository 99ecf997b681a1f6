// `kanalyze check`: the findings alone, one to a line, as a compiler would print them.
#include "driver/commands/command.h"
#include "driver/commands/run.h"
#include "driver/requests/requests.h"
#include "report/findings.h"
#include "report/messages.h"

static void add_findings(Report *report, const Analysis *analysis) {
    for (int i = 0; i < analysis->findings.count; i++)
        if (finding_is_new(report->console.arena, report->state, &analysis->findings.items[i]))
            print_finding(&report->console, analysis, &analysis->findings.items[i]);
}

static const ReportFormat check_format = {.id = "text", .add = add_findings};

Outcome command_check(Arena *arena, const Options *options, Diagnostics *diagnostics) {
    RequestList requests = requests_build(arena, options, diagnostics);
    if (options->format && options->format != &text_format)
        return run_report(arena, options, requests, options->format, NULL, diagnostics);
    return run_report(arena, options, requests, &check_format, &(StringSet){.arena = arena},
                      diagnostics);
}
