// Guesses the inputs that the launch leaves open, from their roles, and tries each set of guesses
// on a few wavefronts before it is used. Where none suits a launch that is itself a guess, a
// smaller launch is tried.
#pragma once

#include "probe/plan.h"

// Sets the plan's guesses, and perhaps its grid. It analyses the plan on the way.
void guess_inputs(Arena *arena, Plan *plan);
