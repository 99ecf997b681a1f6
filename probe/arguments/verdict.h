// Whether a launch makes sense under the guesses: most threads pass their bounds checks, the
// buffers fit a card, no index leaves an array of known size, and the work would end.
#pragma once

#include "probe/measure/patterns.h"

typedef struct {
    double working_share;    // of the threads
    double buffer_excess;    // how many times the buffers are too large; 1 or less if they fit
    double array_excess;     // likewise for the arrays of known size
    double work_excess;      // and for the instructions, against a few seconds' worth
    uint64_t checked_inputs; // the guessed ones in the checks that turned threads away
    uint64_t address_inputs; // those in addresses
} GuessVerdict;

// `mean` is what the launch's mean wavefront does.
GuessVerdict verdict_of(const RunState *state, const Counts *mean, const Patterns *patterns);

// 0 if all is well, and else the more, the worse it is.
double verdict_penalty(const GuessVerdict *verdict);

// The guessed inputs to blame, if a time would be absurd; else 0.
uint64_t verdict_culprits(const GuessVerdict *verdict, const Plan *plan);

// Half, less what a sample may miss that by.
static const double FEWEST_WORKING = 0.47;
