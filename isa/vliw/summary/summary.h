// A TeraScale program in the terms that hold for every architecture.
#pragma once

#include "isa/program.h"
#include "isa/vliw/machine/machine.h"

// Fills all but the slice and what was emitted. The program must have passed
// the checker, and must last as long as the result.
Program *vliw_summarize(Arena *arena, const VliwProgram *vliw);
