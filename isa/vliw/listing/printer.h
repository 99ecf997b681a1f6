// A program as text, in the syntax of AMD's own listings.
#pragma once

#include "isa/vliw/machine/machine.h"
#include "support/text.h"

typedef struct {
    const char *text;
    // The line, from 0, of each control-flow instruction and then of each of its operations or
    // fetches, in the program's order.
    IntList lines;
} VliwListing;

// The text ends with comments that hold all else that is needed to read it back and emulate it.
VliwListing vliw_print(Arena *arena, const VliwProgram *program);

// One bundle, a line to each slot.
const char *vliw_print_bundle(Arena *arena, const VliwBundle *bundle);

// An operand without its modifiers: "R3.y", "PV.x".
const char *vliw_operand_name(Arena *arena, const VliwOperand *operand);

// "R3", or "T0" for the hardware's number of a clause temporary.
const char *vliw_register_name(Arena *arena, int number);
