// Which vector registers each instruction reads and writes, and what follows from that.
#pragma once

#include "isa/gcn/opcodes.h"

#include <stdint.h>

enum { REGISTER_SET_WORDS = 8 }; // 256 VGPRs, then CDNA's 256 accumulation registers

typedef struct {
    uint64_t words[REGISTER_SET_WORDS];
} RegisterSet;

typedef struct {
    RegisterSet reads, writes;
} RegisterUse;

// Adds the registers that stand in the first `length` characters of an instruction's operands.
void registers_read_operands(RegisterUse *use, const char *operands, size_t length,
                             FirstOperand first);

// Fills in live_registers and dependency_distance. `uses` has an item for each instruction.
void registers_trace(Arena *scratch, Program *program, const RegisterUse *uses);
