// Runs wavefronts. Each takes the blocks in order, with the lanes that have been sent to them, so
// lanes that part at a branch meet again at the first block that both sides reach. Where a group
// passes values through local memory, its wavefronts take turns, from barrier to barrier.
#pragma once

#include "probe/run/wavefront.h"

typedef struct {
    RunState state;
    SliceWave *waves; // those of the latest run, if the plan runs groups; else its last
    int wave_count;
    LaneValues (*local_ids)[3]; // by wavefront
    IntList escaping;           // the slots that keep what earlier lanes left in them
    long steps;                 // of all runs
} Runner;

// It lasts as long as the plan's groups keep their size.
Runner *runner_create(Arena *arena, const Plan *plan);

// After the plan's guesses or its grid have changed. It forgets what was noted.
void runner_reset(Runner *runner);

// Runs `count` wavefronts of a group, or all of them if the plan runs groups.
void runner_run(Runner *runner, const int64_t group[3], int first, int count, RunOptions options);

// Computes every value once in the last wavefront of the launch, whatever the branches say.
const SliceWave *runner_run_straight(Runner *runner);
