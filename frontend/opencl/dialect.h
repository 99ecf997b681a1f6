// The OpenCL C that a chip offers, as Clang's arguments, and the liberties that AMD's own compiler
// allowed.
#pragma once

#include "frontend/clang/clang.h"

typedef struct {
    bool has_doubles, has_halves; // the types can be named, whether or not the chip has them
    bool float_literals;          // 0.5 is a float
} Dialect;

// Sets the job's arguments, and adds the headers that they name to its stand-ins.
void dialect_configure(ClangJob *job, const Target *target, Dialect dialect);

// Rewrites, in `stand_ins`, the declarations that a failed job objected to, with a warning for each
// kind. False if there were none.
bool dialect_repair(const ClangJob *failed, SourceFiles *stand_ins, Diagnostics *warnings);
