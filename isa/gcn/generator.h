// LLVM's code generator for one chip.
#pragma once

#include "isa/gcn/lower.h"

#define GENERATOR_TRIPLE "amdgcn-mesa-mesa3d"

// The caller disposes of it.
LLVMTargetMachineRef generator_create(const Target *target);

// Runs passes, named as for `opt`, on the lowering's module.
void generator_optimise(const Lowering *lowering, const char *passes);

typedef enum { GENERATE_ASSEMBLY, GENERATE_SELECTED_OPERATIONS } GeneratorOutput;

// The text, in the scratch arena; NULL, with a diagnostic, if LLVM refuses the module. Changes the
// module, which can't be generated from again.
char *generator_run(const Lowering *lowering, LLVMModuleRef module, GeneratorOutput output);
