// The whole pipeline, from source files to their Analysis. Every command goes through here.
#pragma once

#include "isa/compile.h"
#include "results/analysis.h"

enum { DEFAULT_TIMEOUT_SECONDS = 120, DEFAULT_MEMORY_MIB = 2048 };

typedef struct {
    const char *kernel;
    Launch launch;
} KernelLaunch;

// One file under one set of macros.
typedef struct {
    SourceRequest source;
    const char *variant; // as in Analysis
    CompileOptions compile;
    GpuList gpus;  // with --clock and --wave applied
    Launch launch; // for the kernels that have none of their own
    ARRAY(KernelLaunch) kernel_launches;
    ARRAY(const struct Scope *) kernel_settings; // the entries that those came from
    bool compile_only;                           // results have no estimate
    bool may_lack_kernel;      // a file with no kernel, or not the one asked for, is no error
    bool may_not_fit;          // nor is a kernel that none of the GPUs can run
    const struct Rules *rules; // NULL: no findings
} Request;

typedef ARRAY(Request) RequestList;

typedef struct {
    int workers;
    double timeout_seconds; // for one file on one target; 0 for the default
    int memory_mib;         // for one worker; 0 for the default
    int cancel_descriptor;  // when this can be read, analyze() ends its workers and returns; or -1
    // Code generators that the caller has warmed up and keeps, or NULL.
    struct GcnGenerators *generators;

    // Called for each request, in order. The analysis lasts until the call returns.
    void (*deliver)(void *context, const Request *request, const Analysis *analysis);
    void *context;
    // Ctrl-C may wait for `deliver`, and so finds analyze() ready to bury the workers. Otherwise it
    // ends the program there, and the system kills them.
    bool delivery_is_brief;
} AnalyzeOptions;

// Compiles and estimates in forked workers. Returns false if it was cancelled.
bool analyze(RequestList requests, const AnalyzeOptions *options);

// Readies this process, if it has the room, so that workers that it forks later are quicker on
// shaders like those of an earlier analysis.
void analyze_warm_up(ShaderTables tables, int memory_mib);

// The macros that -D and -U leave defined, in order. A bare -DNAME has the value "1".
NamedValues defines_of(Arena *arena, StringList build_options);
