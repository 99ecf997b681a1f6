// The counters of outstanding memory operations, as the wait instructions encode them.
#pragma once

#include "isa/program.h"

// Fills in what an instruction with TRAIT_WAITS waits for, from its mnemonic and its immediate.
void gcn_describe_wait(Instruction *instruction, int64_t immediate, Generation generation);
