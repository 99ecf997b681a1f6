// A file that is replaced whole or not at all. It is written without a name, so that no way of
// ending the program leaves half of it behind. A device or a pipe is written directly.
#pragma once

#include "driver/output/guard.h"

#include <stdio.h>

typedef struct {
    FILE *stream;
    const OutputGuard *guard;
    const char *path;        // as typed; NULL for stdout
    const char *destination; // the file to replace; NULL if `stream` leads straight there
} Output;

// NULL and "-" stand for stdout.
bool output_open(Output *output, const OutputGuard *guard, const char *path,
                 Diagnostics *diagnostics);

// Puts the file in place. Returns false, leaving the old one, if anything could not be written, or
// if the guard has learnt meanwhile that the run reads it.
bool output_commit(Output *output, Diagnostics *diagnostics);

void output_discard(Output *output);

// A temporary file that no way of ending the program leaves behind; or NULL.
FILE *output_nameless_file(void);
