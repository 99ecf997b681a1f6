// Runs a few wavefronts with few trips: enough for the ranges of the addresses, and for rough
// counts.
#pragma once

#include "probe/measure/patterns.h"
#include "probe/run/run.h"

enum { TRIAL_LIMIT = 10000 }; // of a wavefront's steps, where speed matters more than long loops do

// What the mean wavefront does. The launch's first and last are run too, but don't count.
Counts trial_run(Runner *runner, Patterns *patterns, long limit);

// One wavefront that goes both ways wherever a branch is guessed.
const Counts *trial_of_unlikely_paths(Runner *runner, const int64_t group[3]);

// A unit is what is run at once: a wavefront, or a group. This gives the units in a group, and then
// the groups along each dimension.
void unit_extents(const Plan *plan, int64_t sizes[4]);
