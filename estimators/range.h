// How sure the expected time is.
#pragma once

#include "estimators/ceiling.h"
#include "estimators/simulation/simulation.h"

typedef struct {
    double low, high; // seconds
} TimeRange;

// `in_order_seconds` is the time if every address that data decides were beside its neighbour's,
// and NAN if none is.
TimeRange time_range(const Simulation *simulation, const Ceiling *ceiling, Guesses guesses,
                     double least_bytes, double in_order_seconds);
