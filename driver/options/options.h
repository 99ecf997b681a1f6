// The command line, parsed once from one table, which also gives --help.
#pragma once

#include "isa/compile.h"
#include "probe/launch.h"
#include "report/report.h"

typedef enum {
    COMMAND_ANALYZE,
    COMMAND_CHECK,
    COMMAND_EMULATE,
    COMMAND_PACK,
    COMMAND_LESSON,
    COMMAND_SWEEP,
    COMMAND_DIFF,
    COMMAND_PROFILE,
    COMMAND_GPUS,
    COMMAND_LSP,
    COMMAND_COUNT,
} CommandId;

// Zero and NULL mean "not said", unless a comment gives a default.
typedef struct {
    CommandId command;
    bool help, version;
    StringList inputs; // files, folders and "-", as typed

    StringList gpu_names; // what --arch and --gpu name
    GpuList gpus;         // --arch and --gpu, in the order given, each once
    double clock_mhz;
    int wave_size;

    SourceRequest source;   // -k, -x, --stage, --as-written and the build options; no path
    CompileOptions compile; // --emit, --as-written, --repack
    Launch launch;          // all but the sizes
    bool has_filter;
    const char *global, *local; // the sizes as typed, since they may name macros

    NamedValues saves;          // emulate: --save
    const char *global_offset;  // emulate: --global-offset, as typed
    int64_t max_steps;          // emulate: --max-steps
    const char *expression;     // pack: -e
    const char *same_as;        // pack: --same-as
    bool steps;                 // pack: --steps
    NamedValues variations;     // sweep: --vary
    StringList conditions;      // sweep: --where
    bool patch;                 // check: --patch
    bool no_execute;            // profile: --no-execute
    const char *saved_settings; // profile: --save-settings
    const char *measured;       // profile: --measured
    bool stdio;                 // lsp: --stdio, which changes nothing

    const ReportFormat *format; // --format, else what -o's extension says
    const char *output, *depfile;
    ReportOptions report;
    bool timeline;

    const char *config;
    bool no_config;
    StringList rule_files;
    const char *baseline;
    Severity fail_on;         // default: errors
    double tolerance_percent; // default: 2
    bool has_tolerance;

    int workers;            // default: the cores
    double timeout_seconds; // default: DEFAULT_TIMEOUT_SECONDS
    int memory_mib;         // default: DEFAULT_MEMORY_MIB
} Options;

// Returns false, with the reason in `diagnostics`, if the usage is wrong.
bool options_parse(Arena *arena, int argc, char **argv, Options *options, Diagnostics *diagnostics);
