// What the commands that write a report share.
#pragma once

#include "driver/commands/command.h"
#include "driver/output/guard.h"
#include "driver/workers/analyze.h"

// Analyses the requests and writes the report to -o or stdout, with the compilers' messages and the
// progress line on stderr. Applies --baseline, --fail-on and --depfile, and reports an --arg,
// --trips or -k that matches nothing. `state` becomes the report's own.
Outcome run_report(Arena *arena, const Options *options, RequestList requests,
                   const ReportFormat *format, void *state, Diagnostics *diagnostics);

// Likewise, for a command that has further outputs: its guard learns what the run reads.
Outcome run_guarded_report(Arena *arena, const Options *options, RequestList requests,
                           const ReportFormat *format, void *state, OutputGuard *guard,
                           Diagnostics *diagnostics);
