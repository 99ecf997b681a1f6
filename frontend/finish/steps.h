// The steps of module_finish, in their order. Each passes over kernels that have been rejected.
#pragma once

#include "frontend/finish.h"

// In instructions of LLVM's: a kernel with its calls inlined but not yet optimised, and one loop
// after the unrolling that the source asks for.
enum { MAX_INLINED_SIZE = 2000000, MAX_UNROLLED_SIZE = 250000 };

typedef void KernelStep(Module *module, ModuleKernel *kernel, const Target *target);

void inline_calls(Module *module);

// `extern __shared__` arrays become one more argument, which the host sizes as it does in OpenCL.
KernelStep pass_dynamic_shared_memory;

// Tells the optimiser what is known of a kernel's launch and arguments.
KernelStep specialise_kernel;

void optimise_kernels(Module *module, const Target *target, bool as_written);

// HIP's vectors are structs, which Clang copies with memcpy.
KernelStep copy_vectors_whole;

KernelStep move_constant_tables;

// Rejects a kernel that no back end could compile for the target.
KernelStep check_kernel;

// Leaves only what back ends expect, with a source line on every instruction.
KernelStep tidy_kernel;

// Says again that dividing floats may be 2.5 ULP out: the optimiser forgets it of what it moves.
KernelStep relax_divisions;

// As the source spells it, without parameters.
const char *demangled_name(Arena *arena, const char *symbol);

// Deletes the functions and variables that no kernel uses.
void drop_unused(Module *module);
