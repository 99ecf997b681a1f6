// LLVM's code generator for one chip.
#pragma once

#include "isa/gcn/gcn.h"
#include "isa/gcn/generate/tracing.h"

#define GENERATOR_TRIPLE "amdgcn-mesa-mesa3d"

LLVMTargetMachineRef generator_for(GcnGenerators *generators, const Target *target);

// Runs passes, named as for `opt`, on the lowering's module.
void generator_optimise(const Lowering *lowering, const char *passes);

// These work in the scratch arena, and give false or NULL and a diagnostic if LLVM refuses the
// module. They change the module, which can't be generated from again.
bool generator_machine_code(const Lowering *lowering, const Tracing *tracing,
                            GeneratedCode *generated);
char *generator_selected_operations(const Lowering *lowering, LLVMModuleRef module);
