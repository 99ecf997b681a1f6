// What follows from the vector registers that each instruction reads and writes.
#pragma once

#include "isa/gcn/decode/machine_code.h"
#include "isa/program.h"

// Fills in live_registers and dependency_distance. `code` has an item for each instruction.
void gcn_find_liveness(Arena *scratch, Program *program, const MachineInstruction *code);
