// From the command line to the Requests that analyze() takes.
#pragma once

#include "driver/options/options.h"
#include "driver/workers/analyze.h"

// What the command line alone says of one file. Its GPUs may be empty, and it has no sizes yet.
Request request_from_options(const Options *options, const char *path);

// The last step for every request, after the project's settings have added to it: the
// default GPUs, --clock and --wave, and --global and --local worked out with its macros.
bool request_finish(Arena *arena, const Options *options, Request *request,
                    Diagnostics *diagnostics);

// Turns the inputs that are streams into overlays, so that requests can be built more than once.
void requests_read_streams(Arena *arena, Options *options, Diagnostics *diagnostics);

// The finished requests for the command line's inputs: folders opened, stdin read, the project's
// settings applied. An input that fails is left out, with the reason in `diagnostics`.
RequestList requests_build(Arena *arena, const Options *options, Diagnostics *diagnostics);

// The macros of -D, then those that the file defines in just one way.
NamedValues request_macros(Arena *arena, const Request *request);

// As sizes_evaluate(), with those macros.
const char *request_sizes(Arena *arena, const Request *request, const char *text, int64_t sizes[3]);
