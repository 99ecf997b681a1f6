// A worker that keeps one program compiled, and answers questions about it while the profiled
// program waits. What it works out stays in its shared arena until the report is written.
#pragma once

#include "driver/workers/worker.h"
#include "layer/protocol.h"

typedef struct {
    Worker worker;
    const Request *request;
    const AnalyzeOptions *options;
} Analyst;

typedef struct {
    const Analysis *analysis; // ASK_KERNEL's result has no estimate
    BuildVerdict build;
    const char *text; // for ASK_BUILD
} AnalystAnswer;

// Starts the worker if need be. If that dies, is over its limits or is interrupted by a signal that
// `interrupts` can be read for, the analysis is only an error, from `arena`.
AnalystAnswer analyst_ask(Arena *arena, Analyst *analyst, const LayerQuestion *question, int file,
                          bool with_rules, int interrupts);

// Ends the worker. Its answers stay.
void analyst_retire(Arena *arena, Analyst *analyst);
