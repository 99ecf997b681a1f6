// The cheapest and the dearest path through a program.
#pragma once

#include "estimators/workload.h"

typedef struct {
    double least, most;
} PathCosts;

// What a wavefront can spend, given what one run of each block costs.
PathCosts path_costs(Arena *scratch, const Workload *work, const double *block_costs);
