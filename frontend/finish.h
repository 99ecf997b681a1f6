// The steps that every language shares: an empty module for a target, and the way from a front
// end's raw output to the module that frontend.h promises.
#pragma once

#include "frontend/frontend.h"

const char *module_triple(const Target *target);

// Whether the chip's compiler flushes denormal floats to zero unasked.
bool flushes_denormals(const Target *target);

// Whether dividing floats and taking their square roots must be correctly rounded.
bool module_rounds_correctly(const SourceRequest *request, const Target *target);

// Gives module->context and module->ir, with the target's triple and data layout.
void module_create(Module *module, const Target *target);

// Links the built-ins that are called, inlines everything into the kernels, and optimises. A call
// may name any OpenCL built-in by its mangled name (`_Z5atan2ff`, `_Z4asinf`).
//
// Before the call, each of module->kernels has its `kernel` and `function`; any other function is
// dropped. A kernel that can't be finished (a call that nothing defines, recursion, a feature that
// the target lacks, an operand of a neutral operation that should be constant and isn't) loses its
// function and gains the reason. False, with a diagnostic, if the whole module is at fault.
//
// Debug information should name files as module->sources does, with an empty directory. A loop
// whose branch has llvm.loop.unroll.enable, .full, .count or .disable is treated so.
bool module_finish(Module *module, const SourceRequest *request, const Target *target,
                   Diagnostics *diagnostics);

// Takes a kernel's function away, for a reason that is formatted as by printf.
void module_reject_kernel(ModuleKernel *kernel, DiagnosticKind kind, Location location,
                          const char *format, ...) PRINTF_LIKE(4, 5);
