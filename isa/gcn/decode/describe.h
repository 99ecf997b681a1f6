// One machine instruction to what the estimators need of it.
#pragma once

#include "isa/gcn/decode/machine_code.h"
#include "isa/gcn/decode/opcodes.h"
#include "isa/program.h"

// `opcode` is that of the mnemonic.
Instruction gcn_describe(const MachineInstruction *machine, const char *mnemonic,
                         const GcnOpcode *opcode, const Target *target);
