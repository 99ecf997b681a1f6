// The guard that every output goes through. No output replaces a file that the run reads, or one
// that has the name of a kernel, shader, header or Lua file.
#pragma once

#include "driver/options/options.h"
#include "pipeline/request.h"
#include "support/string_list.h"

typedef struct {
    Arena *arena;
    StringSet read;        // the files that the run is known to read so far
    const char *renewable; // an output that may replace its file all the same; or NULL
} OutputGuard;

// It starts with the files that the command line and the requests name.
OutputGuard *guard_create(Arena *arena, const Options *options, RequestList requests);

void guard_note(OutputGuard *guard, const char *path);
void guard_note_request(OutputGuard *guard, const Request *request);

// `output` may replace one of these reports, if it is not NULL. The caller sees that the run
// passed.
void guard_note_baseline(OutputGuard *guard, StringList reports, const char *output);

// Included files are known only once they have been compiled.
void guard_note_analysis(OutputGuard *guard, const Request *request, const Analysis *analysis);

// Whether the file may be written, as far as is known by now.
bool guard_allows(const OutputGuard *guard, const char *path, Diagnostics *diagnostics);

// Likewise for all the outputs of the command line, which must also differ from each other.
bool guard_allows_outputs(const OutputGuard *guard, const Options *options,
                          Diagnostics *diagnostics);
