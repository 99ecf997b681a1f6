// The fixes of a run's findings, as a unified diff.
#pragma once

#include "report/console.h"
#include "results/analysis.h"

// Start with `Patch patch = {.arena = arena};`.
typedef struct {
    Arena *arena;
    SourceEdits edits;
    SourceFiles files; // that they are in, as the compiler read them
} Patch;

// Adds a finding's fix. Returns false, and adds nothing, if it clashes with an earlier one.
bool patch_add(Patch *patch, const Analysis *analysis, const Finding *finding);

// `saved` is a file's bytes as they are on disk, which may differ from the text that the compiler
// read in their encoding and line endings. Returns false if the edits can't be placed in them.
bool patch_print_file(const Console *console, SourceEdits edits, SourceFile read, SourceFile saved);
