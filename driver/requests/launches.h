// The launches that the settings describe.
#pragma once

#include "driver/options/options.h"
#include "driver/requests/scopes.h"
#include "pipeline/request.h"

// Adds what the command line leaves unsaid to the request's launch, and gives each kernel that the
// settings name a launch of its own. Returns false if a size for the whole file is wrong.
bool launches_fill(Arena *arena, const Options *options, Request *request, Scopes files,
                   Diagnostics *diagnostics);
