// The costly stages, with a memory of what they gave, so that nothing is compiled twice: a file
// is parsed once for all the targets that it can't tell apart, a kernel is compiled once for all
// its launches with one size of group, and sibling chips share even that. GPUs that see
// memory alike share a profile.
#pragma once

#include "pipeline/request.h"

typedef struct CompileCache CompileCache;

// What it gives is in `arena`, and outlasts it.
CompileCache *cache_create(Arena *arena, const Request *request, struct GcnGenerators *generators);
void cache_destroy(CompileCache *cache);

// A listing becomes a module without IR. One that failed has no kernels.
const Module *cached_module(CompileCache *cache, const Target *target);

// What was said in making the latest module.
Diagnostics cached_module_diagnostics(const CompileCache *cache);

// `kernel` is an index in the latest module. NULL, with the reason, if it can't be compiled.
const Program *cached_program(CompileCache *cache, int kernel, const Target *target,
                              const Launch *launch, Diagnostics *diagnostics);

// Of the result's program and launch, on its GPU. NULL, with the reason, if it can't be launched.
const Profile *cached_profile(CompileCache *cache, int kernel, const Result *result,
                              Diagnostics *diagnostics);
