// What each GCN, RDNA and CDNA instruction is, by its mnemonic.
#pragma once

#include "isa/program.h"

// Where a wavefront goes next: on, on or to a label, to a label, or nowhere.
typedef enum { FLOW_CONTINUES, FLOW_BRANCHES, FLOW_JUMPS, FLOW_ENDS } GcnFlow;

typedef struct {
    Unit unit;
    CostClass cost;
    unsigned traits;
    GcnFlow flow;
    int bytes; // that it moves for a thread, where the mnemonic tells
} GcnOpcode;

// False if the mnemonic is unknown.
bool gcn_find_opcode(const char *mnemonic, GcnOpcode *opcode);
