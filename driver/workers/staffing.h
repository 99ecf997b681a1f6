// Where a further worker would be of use.
//
// A file has one worker for each family of targets, which is the least work in all. Only when that
// leaves cores idle do helpers join a file that is taking long. A helper has to parse and optimise
// the file again, and has nothing to reuse for a sibling chip, so it joins only where that pays.
#pragma once

#include "driver/workers/worker.h"

typedef struct {
    const Worker *items; // idle ones included
    int count;
} Crew;

// Claims what a new worker should start on, and returns that target or NO_TARGET.
int staffing_claim(Crew crew, Job *job, bool may_help);

bool staffing_is_done(Crew crew, const Job *job);
