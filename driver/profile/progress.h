// A line of progress at the foot of a terminal, clear of what the profiled program prints.
#pragma once

#include "report/profile/recording.h"

// Start with `ProgressLine line = {0};`.
typedef struct {
    int rows; // of the terminal, once its last has been set aside
    bool is_shown;
    double next_seconds;
} ProgressLine;

// Does nothing unless stderr is a terminal and a moment has passed.
void progress_show(ProgressLine *line, const Recording *recording);

void progress_clear(ProgressLine *line);
