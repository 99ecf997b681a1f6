// Weighs what the rules found by what the trials showed, and merges it, GPU by GPU, into one
// finding for each cause.
#pragma once

#include "results/analysis.h"

// Advice that wins less of the time is not given.
#define LEAST_SAVING 0.03

// Fills the analysis's findings from its results': the greatest saving first, then those that were
// not tried, in the order of the source.
void findings_merge(Arena *arena, Analysis *analysis);
