// Machine code to a Program.
#pragma once

#include "isa/gcn/decode/machine_code.h"
#include "isa/program.h"

// Fills in the instructions, which match the code's one for one, and the blocks, listing and
// resources of a program that has its kernel and target. False, with a diagnostic, if an
// instruction's cost or a resource's amount is not known.
bool gcn_summarize(Arena *arena, Arena *scratch, const MachineCode *code, Program *program,
                   Diagnostics *diagnostics);
