// What fails a gate: the ways in which a result can be worse than an earlier one, and the reasons
// for which the two can't be compared. --baseline and `diff --tolerance` both judge by these.
#pragma once

#include "results/matching.h"

typedef enum {
    REGRESSION_TIME,
    REGRESSION_DEAREST_PATH,
    REGRESSION_WAVES,
    REGRESSION_SCRATCH,
    REGRESSION_ALU,
    REGRESSION_FETCHES,
    REGRESSION_WRITES,
    REGRESSION_COUNT,
} Regression;

// By what share of its old value the figure got worse; 0 if that is no regression.
double regression_share(Pair pair, Regression regression, double tolerance_percent);

bool pair_regressed(Pair pair, double tolerance_percent);

// "its time rose from 1.2 ms to 3.4 ms (…)"
const char *regression_text(Arena *arena, Pair pair, Regression regression,
                            double tolerance_percent);

Finding regression_finding(Arena *arena, const char *kernel, Location location, GpuList gpus,
                           const char *what);

// Whether the two were launched alike, so that a comparison means something. If not, it says so.
bool pair_is_comparable(Pair pair, Diagnostics *diagnostics);

// Adds the error for a kernel that both runs have, but with no result in common.
void report_stranded(const Summary *now, const Summary *earlier, Diagnostics *diagnostics);

// Adds the warning that a report is of a release with another model.
void report_other_model(const char *path, const Summary *stored, Diagnostics *diagnostics);
