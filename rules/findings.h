// Merges what the rules found, GPU by GPU, into one finding for each cause.
#pragma once

#include "results/analysis.h"

// Fills the analysis's findings from its results', in the order of its sources and their lines.
void findings_merge(Arena *arena, Analysis *analysis);
