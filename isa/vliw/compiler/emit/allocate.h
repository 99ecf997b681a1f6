// Registers for a packed graph. A result that only the next bundle reads takes none, and one that
// dies in its own clause takes a clause temporary if one is free.
#pragma once

#include "isa/vliw/compiler/pack/pack.h"

typedef struct {
    VliwOperand *assigned; // by value
    int gprs;
} Allocation;

// Also marks, in the steps, the results that have to be written.
Allocation allocate_registers(OpGraph *graph, Packing *packing);
