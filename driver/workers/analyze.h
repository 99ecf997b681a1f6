// Runs the pipeline in a pool of worker processes, so that all cores are used, and a compiler that
// crashes, hangs or eats memory costs only the kernel that it was at.
#pragma once

#include "pipeline/request.h"

enum { DEFAULT_TIMEOUT_SECONDS = 120, DEFAULT_MEMORY_MIB = 2048 };

typedef struct {
    int workers;
    double timeout_seconds; // for one file on one target; 0 for the default
    int memory_mib;         // for one worker; 0 for the default
    // Code generators that the caller has warmed up and keeps, or NULL.
    struct GcnGenerators *generators;

    // Called for each request, in order. The analysis lasts until the call returns.
    void (*deliver)(void *context, const Request *request, const Analysis *analysis);
    void *context;
    // Ctrl-C may wait for `deliver`, and so finds analyze() ready to wait for its workers' end.
    // Otherwise it ends the program there, and the system kills them.
    bool delivery_is_brief;
} AnalyzeOptions;

// The analyses are the same for any number of workers.
void analyze(RequestList requests, const AnalyzeOptions *options);
