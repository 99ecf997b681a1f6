// --baseline for a profile. A change to a program may well change its launches, so what is compared
// is each kernel's total over all its calls.
#pragma once

#include "report/profile/recording.h"
#include "results/comparison.h"

// Adds a finding to the recording for each regression, and an error for what can't be compared.
void profile_judge(Arena *arena, Recording *recording, Summaries baseline, const char *path,
                   double tolerance_percent, Diagnostics *diagnostics);
