// The blocks of the listing that each wavefront of the typical group runs, in order.
#pragma once

#include "estimators/simulation/typical_group.h"

typedef struct {
    int block;
    double weight;         // the runs that this one stands for, in loops that are cut short
    const TraceStep *step; // whose accesses it makes; NULL if it was not traced
} BlockRun;

typedef ARRAY(BlockRun) Route;

// One for each wavefront. Blocks that matter to the launch but that this group doesn't run, and so
// all of a listing's, come last in every route.
Route *routes_of(Arena *arena, const Workload *work, const TypicalGroup *typical);
