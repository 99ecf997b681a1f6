// The text of `kanalyze pack`: each kernel's grid, why its slots are empty, and its lower bound.
#pragma once

#include "report/report.h"

// The report's state.
typedef struct {
    const char *expression; // stands as the title, if that is what was packed
    bool steps;             // go bundle by bundle as well
    bool marks;             // say what --same-as found
    bool only_marks;
} PackView;

extern const ReportFormat pack_format;
