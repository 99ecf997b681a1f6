// Which operation's result each source is, read off a finished program.
#pragma once

#include "isa/vliw/machine/machine.h"

enum { VLIW_MAX_INPUTS = 5 };

// One for each filled slot of the program, in order.
typedef struct {
    VliwAluOp *op;
    int bundle;                  // its number among the program's bundles
    int leader;                  // the first slot of its operation
    int inputs[VLIW_MAX_INPUTS]; // the slots whose results it reads, along the listing's order
    int input_count;
    int producers[3];   // the same, by source; -1 for one that no slot gives
    bool starts_region; // of bundles with no fetch, store, branch or barrier among them
} VliwSlotUse;

typedef ARRAY(VliwSlotUse) VliwSlotUses;

VliwSlotUses vliw_dependences(Arena *arena, const VliwProgram *program);

// Gives a program that was read from a listing what the compiler would have recorded: its lower
// bound, and each operation's id, inputs and place on a longest chain.
void vliw_record_dependences(VliwProgram *program);
