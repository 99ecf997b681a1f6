// The register file's read ports. A bundle's sources load over three cycles; in each, every channel
// delivers one register, and an operation's bank swizzle says which source loads when.
#pragma once

#include "isa/vliw/machine/machine.h"

enum {
    VLIW_READ_CYCLES = 3,
    VLIW_VECTOR_SWIZZLES = 6,
    VLIW_SCALAR_SWIZZLES = 4,
    VLIW_INTERPOLATION_SWIZZLE = 5, // VEC_210
};

// A source that can't load in its cycle.
typedef struct {
    const VliwAluOp *op;
    const VliwOperand *source;
    const VliwOperand *holder; // that has the port; NULL if t's constants take the cycle
    int cycle;
} VliwPortClash;

// "VEC_021" or "SCL_122"; NULL if the slot has no such code.
const char *vliw_bank_swizzle_name(int slot, int code);

// How many of an operation's sources are kcache, literal or inline constants.
int vliw_constant_sources(const VliwAluOp *op);

// Whether the sources load under the bundle's swizzles, whose codes must exist. If not, `clash`
// gets the first that doesn't.
bool vliw_ports_fit(const VliwBundle *bundle, VliwPortClash *clash);

// Looks for swizzles under which they do, one for each of the bundle's operations.
bool vliw_find_bank_swizzles(const VliwBundle *bundle, int codes[VLIW_MAX_SLOTS]);
