// What an emulated run leaves behind, and how it is printed.
#pragma once

#include "driver/emulate/binding.h"

// The final contents of a buffer, an image, or a shader's output.
typedef struct {
    const char *name;
    const uint8_t *bytes; // as --save writes them
    size_t size;
    ValueType type;
    const VliwFormat *format; // of an image; else NULL
    const bool *discarded;    // of a shader's output, for each element; else NULL
    bool is_printed;          // it was written, and isn't saved
} Contents;

typedef ARRAY(Contents) ContentsList;

// All that --save could name. Before the run, pass NULL for it: only the names are then of use.
ContentsList contents_of(Arena *arena, const Kernel *kernel, const Binding *binding,
                         const VliwRun *run);

// `name = 1, 2, 3`, broken into lines between elements.
void contents_print_text(const Console *console, ContentsList list);

// One object of the JSON report's `runs`.
void run_print_json(FILE *stream, const Result *result, const VliwLaunch *launch,
                    const VliwRun *run, ContentsList list);
