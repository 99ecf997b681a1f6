// Comments in the source that turn rules off:
//
//     // kanalyze: ignore scratch, divergence -- a reason
//     // kanalyze: ignore-file slow-math
//
// The first holds for its line or, standing alone, for the next line of code; if that line names a
// kernel, it holds for the whole kernel. Without names, either stands for every rule.
#pragma once

#include "frontend/kernel.h"
#include "results/source_lines.h"

typedef struct {
    const char *file;
    int first_line, last_line; // zeros: the whole file
    StringList rules;
} Suppression;

typedef ARRAY(Suppression) Suppressions;

// A comment that is misspelt gets a warning.
Suppressions suppressions_find(SourceLines *sources, StringList rule_names,
                               Diagnostics *diagnostics);

bool suppressions_cover(Suppressions suppressions, const char *rule, Location location,
                        const Kernel *kernel);
