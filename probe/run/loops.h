// Decides which trips of a loop are run. A loop is run whole if the allowance of steps permits, or
// if its end can't be foreseen. Else its first two trips show how far each moves the counters, and
// so when each lane will leave; a sample stands for the trips between, and the last is run as it
// is.
#pragma once

#include "probe/run/wavefront.h"

struct LoopVisit *loop_visits_create(Arena *arena, const Slice *slice);

// Lanes have been sent to a loop's header from outside. Sets the wavefront up for the first trip.
void loop_enter(SliceWave *wave, int loop);

// A trip of the innermost loop is over. Sets the wavefront up for another, or leaves the loop.
void loop_continue(SliceWave *wave);

// Which lanes leave the running loop at a branch, given those that would and those that can't tell.
Lanes loop_choose_leavers(SliceWave *wave, int block, Lanes leaving, Lanes unknown);
