// --baseline: each result against the same one of an earlier report.
#pragma once

#include "driver/options/options.h"
#include "pipeline/request.h"

typedef struct Baseline Baseline;

// NULL, with the reason in `diagnostics`, if it can't be read or holds no result. The requests
// take its launches where they give none.
Baseline *baseline_load(Arena *arena, const Options *options, RequestList requests,
                        Diagnostics *diagnostics);

// Adds a finding to the analysis for each regression, and an error for what can't be compared.
void baseline_judge(Arena *arena, Baseline *baseline, Analysis *analysis);

// Once every file is done, the results that are left over tell which kernels have moved, and which
// were not compared. Regressions among them go to `findings`.
void baseline_conclude(Baseline *baseline, FindingList *findings, Diagnostics *diagnostics);

// The reports that it was read from.
StringList baseline_files(const Baseline *baseline);
