// A formula straight into the packer's graph, and through the compiler's second half. No LLVM.
#pragma once

#include "isa/vliw/expression/formula.h"
#include "isa/vliw/machine/machine.h"

// The program finds the inputs from R0.x on, leaves its results in registers, and has the packer's
// reasons. Unless `as_written`, sums and products are regrouped. NULL if the registers run out.
VliwProgram *formula_pack(Arena *arena, const Formula *formula, const Target *target,
                          bool as_written, Diagnostics *diagnostics);
