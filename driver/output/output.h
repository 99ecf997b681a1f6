// A file that is replaced whole or not at all. It is written without a name, so that no way of
// ending the program leaves half of it behind. A device or a pipe is written directly.
#pragma once

#include "support/diagnostics.h"

#include <stdio.h>

typedef struct {
    FILE *stream;
    const char *path;        // as typed; NULL for stdout
    const char *destination; // the file to replace; NULL if `stream` leads straight there
} Output;

// Refuses a path, which may be NULL, that is one of the input files.
bool output_spares(const char *path, StringList inputs, Diagnostics *diagnostics);

// NULL and "-" stand for stdout.
bool output_open(Output *output, const char *path, Diagnostics *diagnostics);

// Puts the file in place. Returns false, leaving the old one, if anything could not be written.
bool output_commit(Output *output, Diagnostics *diagnostics);

void output_discard(Output *output);
