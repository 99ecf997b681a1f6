// The digest of all that a user gave for a kernel: its sources, options and launch. While that is
// the same, any change in its figures comes from this program.
#pragma once

#include "pipeline/request.h"

// Gives the analysis a copy of its results, each with its digest.
void input_digests_add(Arena *arena, const Request *request, Analysis *analysis);
