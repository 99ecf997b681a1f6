// The text of `kanalyze pack`: each kernel's grid, why its slots are empty, and its lower bound.
#pragma once

#include "report/report.h"

// The report's state.
typedef struct {
    const char *expression; // stands as the title, if that is what was packed
    bool bare;              // as in CompileOptions
    bool steps;             // go bundle by bundle as well
} PackView;

extern const ReportFormat pack_format;
