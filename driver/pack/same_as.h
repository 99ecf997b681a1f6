// `pack --same-as`: marks each listing against an expression.
#pragma once

#include "results/analysis.h"

// Adds a finding for each result: an error, with inputs that show it, unless its program computes
// the expression, which must be well formed; else a note on how near it comes to the lower bound.
void same_as_judge(Arena *arena, const char *expression, Analysis *analysis);
