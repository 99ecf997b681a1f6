// GCN, RDNA and CDNA code from LLVM's amdgcn target.
#pragma once

#include "isa/compile.h"

// As isa_compile().
Program *gcn_compile(Module *module, const ModuleKernel *kernel, const Target *target,
                     const CompileOptions *options, Diagnostics *diagnostics);
