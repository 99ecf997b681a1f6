// Chooses the wavefronts to run, and estimates from them what the launch's mean wavefront does.
#pragma once

#include "probe/measure/patterns.h"
#include "probe/run/run.h"

typedef struct {
    Counts mean;
    Counts longest;           // of the wavefront that runs most instructions
    int64_t typical_group[3]; // one that does as much as those do that most of the work is in
} LaunchSample;

LaunchSample sample_launch(Runner *runner, Patterns *patterns);

// A few wavefronts with few trips, the launch's first and last among them: enough for the ranges of
// the addresses, and for rough counts.
Counts sample_roughly(Runner *runner, Patterns *patterns);

// One wavefront that goes both ways wherever a branch is guessed.
const Counts *sample_unlikely_paths(Runner *runner, const int64_t group[3]);

// How many instructions of the IR these runs come to.
double counts_instructions(const Counts *counts, const Slice *slice);
