// The launches that the settings describe.
#pragma once

#include "driver/analyze.h"
#include "driver/options.h"
#include "driver/project/scopes.h"

// Adds what the command line leaves unsaid to the request's launch, and gives each kernel that the
// settings name a launch of its own. Returns false if a size is wrong.
bool launches_fill(Arena *arena, const Options *options, Request *request, Scopes files,
                   Diagnostics *diagnostics);
