// Completes instructions that were decoded from bytes, and so have addresses in place of labels.
#pragma once

#include "isa/gcn/decode/machine_code.h"

// Gives each branch a label. Returns one whose target is no instruction of the code, or NULL.
const MachineInstruction *gcn_label_branches(Arena *arena, MachineCode *code);
