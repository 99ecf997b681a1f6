// --measured: the CSV of a real profiler, set beside the launches that were estimated. It reads
// that of the ATI Stream Profiler, CodeXL, rcprof, and rocprof's three versions.
#pragma once

#include "report/profile/recording.h"

// One call, or in a table of statistics the mean of several.
typedef struct {
    const char *kernel;
    double calls, seconds;
    double threads, group_threads; // 0 if the row doesn't say
} MeasuredRow;

typedef ARRAY(MeasuredRow) MeasuredRows;

// From UTF-8 text. None, with the reason in `diagnostics`, if it is no such table.
MeasuredRows measured_parse(Arena *arena, SourceFile file, Diagnostics *diagnostics);

// Gives the recording's kernels and launches their measured times, and warns of rows that fit none.
void measured_apply(Arena *arena, MeasuredRows rows, const char *path, Recording *recording,
                    Diagnostics *diagnostics);
