// What an earlier run's results mean for the requests of this one.
#pragma once

#include "pipeline/request.h"
#include "results/matching.h"

Matcher *matcher_for_requests(Arena *arena, Summaries earlier, RequestList requests);

// Gives the request's kernels what the earlier run says of their launches, and the request doesn't.
void lend_launches(Arena *arena, const Matcher *matcher, Request *request);
