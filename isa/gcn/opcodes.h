// What each GCN, RDNA and CDNA instruction is, by its mnemonic.
#pragma once

#include "isa/program.h"

// What an instruction does with its first operand. It reads all the others.
typedef enum { FIRST_WRITTEN, FIRST_READ, FIRST_UPDATED } FirstOperand;

typedef struct {
    Unit unit;
    CostClass cost;
    unsigned traits;
    FirstOperand first;
    int bytes; // that it moves for a thread, where the mnemonic tells
} GcnOpcode;

// False if the mnemonic is unknown.
bool gcn_find_opcode(const char *mnemonic, GcnOpcode *opcode);
