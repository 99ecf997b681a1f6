// From SSA values to variables that can be given registers, and from any control flow to the
// nested ifs and loops that the hardware has.
#pragma once

#include "isa/vliw/compiler/graph/graph.h"

// Merges each phi with those of its words that it doesn't overlap, and copies the rest.
void variables_remove_phis(OpGraph *graph);

// Fixes the channels of results that only one slot can give. Comes before anything is merged.
void variables_pin_results(OpGraph *graph);

// Puts the words that a fetch or a write takes from one register into one group, by copies where
// it must. Splits an operation that reads more constants than a bundle may, and gives each LDS
// result the MOV that pops it.
void variables_meet_constraints(OpGraph *graph);

// Gives an operation copies of its words, in channels from which all can be read at once.
void variables_isolate_words(OpGraph *graph, Operation *op);

// Moves to before a branch what both its arms do, and an arm that is only a few copies. There they
// fill empty slots, and the arm may need no clause.
void variables_hoist(OpGraph *graph);

// Lets an operation take its operand straight from the LDS queue. Comes before anything is merged.
void variables_pop_in_place(OpGraph *graph);

// The channels that a value may take, as bits.
unsigned variables_open_channels(const OpGraph *graph, int value);
