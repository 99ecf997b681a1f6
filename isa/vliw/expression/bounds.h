// What a formula may come to in floats, however its operations are grouped and rounded. It is
// worked out with the C library in doubles, and shares nothing with the packer or the emulator.
#pragma once

#include "isa/vliw/expression/formula.h"

// The bounds are NaN where the value is undefined, or hangs on the rounding: at a pole, or at a
// step.
typedef struct {
    double low, high;
    double exact; // the value, if no order of its operations would round it; else NaN
} ValueBounds;

// Fills in `bounds`, which has an entry for each node.
void formula_bounds(const Formula *formula, const float *inputs, ValueBounds *bounds);
