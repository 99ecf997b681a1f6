// Computes an operation for a whole wavefront: once if its operands are the same in all lanes.
#pragma once

#include "isa/slice/slice.h"
#include "probe/run/lanes.h"

// Unless it `needs_stand_ins`, it computes nothing where no active lane's result is known. Returns
// the steps that it took.
int arithmetic_apply(Arena *arena, const SliceOp *op, const LaneValues *const in[3], Lanes active,
                     bool needs_stand_ins, LaneValues *out);

// An operation of two operands that have the result's width, in one lane.
uint64_t arithmetic_once(SliceOpKind kind, int bits, uint64_t a, uint64_t b);

// Whether a comparison holds when its first operand exceeds its second by so much.
bool outcome_holds(int outcomes, double difference);
