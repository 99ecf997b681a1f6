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
