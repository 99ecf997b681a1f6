// Rewrites what AMD's own compiler accepted and Clang doesn't. Lines keep their numbers.
#pragma once

#include "frontend/clang/clang.h"

// Mends, in `stand_ins`, what a failed job objected to, with a warning for the first of each kind.
// False if nothing could be mended.
bool repair_sources(ClangJob *failed, SourceFiles *stand_ins, Diagnostics *warnings);
