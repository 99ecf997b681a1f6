// Whether a program computes a formula: both are tried on some hundreds of seeded inputs.
#pragma once

#include "isa/vliw/expression/formula.h"
#include "isa/vliw/machine/machine.h"

typedef struct {
    int count;              // of the sets of inputs for which the formula has a clear value
    const char *difference; // the first that was found, with its inputs; NULL if there is none
} FormulaTrials;

// The program must have passed the checker. Its operands are matched with the formula's inputs by
// name, and the results in order; what it doesn't declare is taken to lie as in `packed`, the
// packer's own program for the formula. False, with the reason, if the two can't be compared.
bool formula_try(Arena *arena, const Formula *formula, const VliwProgram *program,
                 const VliwProgram *packed, FormulaTrials *trials, Diagnostics *diagnostics);
