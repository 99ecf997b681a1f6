// Registers for a packed graph. A result that only the next bundle reads takes none, and one that
// dies in its own clause takes a clause temporary if one is free.
#pragma once

#include "isa/vliw/compiler/pack/pack.h"

typedef struct {
    VliwOperand *homes; // by value
    int gprs;
} Allocation;

// Also marks, in the steps, the results that have to be written.
Allocation allocate_registers(Graph *graph, Packing *packing);
