// What each one-slot ALU operation computes, for the emulator and for folding constants.
#pragma once

#include "isa/vliw/machine/opcodes.h"

#include <stdint.h>

// The result of an operation that depends on its sources alone, before any output modifier. A
// predicate or a kill gives 1 where its test holds, else 0. VLIW4's replicated operations count as
// one slot here. Returns false for the rest: LDS, doubles, DOT4, CUBE, interpolation.
bool vliw_evaluate(VliwOpcode opcode, const uint32_t sources[3], uint32_t *result);
