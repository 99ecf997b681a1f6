// The expression of `kanalyze pack -e`, turned into an OpenCL kernel.
//
// It is C's arithmetic on floats. A name that nothing assigns is an argument, commas or semicolons
// part several results, and `name = ...` names a value for what follows. Functions and division
// become their native forms, so that each is the hardware's own few operations.
#pragma once

#include "support/diagnostics.h"

// What diagnostics call the expression.
#define EXPRESSION_PATH "<expression>"

// The kernel's source; NULL, with the reason in `diagnostics`, if the expression is malformed.
const char *expression_to_kernel(Arena *arena, const char *expression, Diagnostics *diagnostics);
