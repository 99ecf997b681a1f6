// What each ALU operation computes, for the emulator and for folding constants.
#pragma once

#include "isa/vliw/machine/opcodes.h"

#include <stdint.h>

// The result of an operation that depends on its sources alone, before any output modifier. A
// predicate or a kill gives 1 where its test holds, else 0. VLIW4's replicated operations count as
// one slot here. Returns false for the rest: LDS, doubles, DOT4, CUBE, interpolation.
bool vliw_evaluate(VliwOpcode opcode, const uint32_t sources[3], uint32_t *result);

// The same for `count` lanes at once. All three sources must be readable.
bool vliw_evaluate_lanes(VliwOpcode opcode, const uint32_t *const sources[3], uint32_t *results,
                         int count);

// An operation on doubles, with whole values for sources; a 32-bit source or result is in the low
// word. Returns false for any other operation.
bool vliw_evaluate_double(VliwOpcode opcode, const uint64_t sources[3], uint64_t *result);
