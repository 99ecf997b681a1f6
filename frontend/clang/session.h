// One run of Clang, for the files that bring an action of their own.
#pragma once

extern "C" {
#include "frontend/clang/clang.h"
}

#include <llvm/ADT/STLFunctionalExtras.h>

namespace clang {
class FrontendAction;
class Token;
} // namespace clang

// Sees each token that the preprocessor reads, and may change it.
using TokenObserver = llvm::function_ref<void(clang::Token &)>;

// False if the job's reader has an error afterwards.
bool run_clang(ClangJob &job, clang::FrontendAction &action, TokenObserver observer = {});
