// --baseline: each result against the same one of an earlier report.
#pragma once

#include "driver/options/options.h"
#include "driver/workers/analyze.h"

typedef struct Baseline Baseline;

// NULL, with the reason in `diagnostics`, if it can't be read or holds no result.
Baseline *baseline_load(Arena *arena, const Options *options, RequestList requests,
                        Diagnostics *diagnostics);

// Adds a finding to the analysis for each regression.
void baseline_judge(Arena *arena, Baseline *baseline, Analysis *analysis);

// Complains if nothing could be compared, since such a run must not pass.
void baseline_conclude(const Baseline *baseline, Diagnostics *diagnostics);

// The reports that it was read from.
StringList baseline_files(const Baseline *baseline);
