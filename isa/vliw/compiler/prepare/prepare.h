// The work on LLVM's IR that comes before selection.
#pragma once

#include "frontend/kernel.h"
#include "gpus/gpus.h"

#include <llvm-c/Types.h>

// Leaves the function with one return, no switch, no call to memcpy and its like, small private
// arrays in vectors, cheap branches turned into selects, neighbouring accesses joined, addresses in
// loops stepped, and control flow as graph.h wants it. False, with a diagnostic, if LLVM fails.
bool prepare_function(LLVMValueRef function, const Kernel *kernel, Diagnostics *diagnostics);

// The steps. Each returns whether it changed anything.

// Leaves calls to helper functions, to be inlined.
bool prepare_memory_calls(LLVMValueRef function);

// Leaves allocas that SROA can promote.
bool prepare_private_arrays(LLVMValueRef function);

bool prepare_flatten_branches(LLVMValueRef function, const Kernel *kernel);
