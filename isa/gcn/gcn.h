// GCN, RDNA and CDNA code from LLVM's amdgcn target.
#pragma once

#include "isa/compile.h"

// As isa_compile().
Program *gcn_compile(Module *module, const ModuleKernel *kernel, const Target *chip,
                     const CompileOptions *options, Diagnostics *diagnostics);

// LLVM's code generator for each target that has been met. Setting one up takes longer than
// compiling a small kernel does, so a caller with several kernels passes these in CompileOptions.
typedef struct GcnGenerators GcnGenerators;

// The list is in the arena; the generators must be disposed of.
GcnGenerators *gcn_generators_create(Arena *arena);
void gcn_generators_dispose(GcnGenerators *generators);

// Sets up a target's generator now, so that workers that are forked later needn't. Does nothing
// for TeraScale, or a second time.
void gcn_generators_warm_up(GcnGenerators *generators, const Target *target);
