#pragma once

#include "isa/vliw/machine/machine.h"

// Puts a PUSH and a plain clause in place of each ALU_PUSH_BEFORE that the program's target can't
// be trusted with. The old array of instructions stays as it was, for others that share it.
void vliw_work_around_errata(Arena *arena, VliwProgram *program);
