// Clang's part in reading HIP.
#pragma once

#include "frontend/clang/clang.h"

// If the source has a variable of this name, it points at the instance that -k names.
#define HIP_NAMED_INSTANCE "__ka_instance"

// Compiles the request's kernels, unoptimised, in place of module->ir. One that can't be compiled
// is listed with its errors and no function. Errors in host code are dropped.
bool hip_compile_kernels(ClangJob *job, Module *module);
