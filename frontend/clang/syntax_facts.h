// Reads the facts of facts.h from Clang's syntax tree.
#pragma once

extern "C" {
#include "frontend/clang/clang.h"
}

#include <llvm/ADT/ArrayRef.h>

namespace clang {
class FunctionDecl;
}

// A kernel's definition, and the name that its results bear.
struct NamedKernel {
    const clang::FunctionDecl *function;
    const char *name;
};

// Adds to the job's facts those of the kernels and of all that they call.
void record_syntax_facts(ClangJob &job, llvm::ArrayRef<NamedKernel> kernels);
