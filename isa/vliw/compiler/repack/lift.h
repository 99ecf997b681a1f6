// Lifts a finished program back into a graph, by following what each register holds.
#pragma once

#include "isa/vliw/compiler/graph/builder.h"

enum { LIFTED_REGISTERS = VLIW_MAX_GPRS + VLIW_TEMPORARIES };

// Some threads: the block that they are in, and their registers. A channel that is WORD_NONE still
// holds what it held at the start.
typedef struct {
    int block; // -1 if there are none
    Word (*registers)[4];
} MaskedThreads;

typedef struct {
    OpBuilder builder;
    const VliwProgram *program;
    MaskedThreads active;
    Operation *branch; // what the latest clause did to the execution mask, if anything
    Operation *latest_atomic;
    Diagnostics *diagnostics;
} Lifter;

// Lifts a clause, a store or an export, for the active threads. False, with a diagnostic, if it
// holds what the packer can't place.
bool lift_instruction(Lifter *lifter, const VliwCf *instruction);

// What a channel holds; WORD_NONE if neither the hardware nor the program has set it.
Word lift_register(Lifter *lifter, const MaskedThreads *threads, int gpr, int channel);
