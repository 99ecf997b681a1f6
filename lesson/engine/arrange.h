// A packed expression with its operations moved by hand. The student chooses each one's bundle and
// slot; registers, forwarding and bank swizzles follow from that, and the checker judges the
// result.
#pragma once

#include "isa/vliw/machine/machine.h"

// The slots that an operation takes: from x on if they are several.
int arrange_width(const VliwAluOp *op, const Target *target);

// `places` has an entry for each operation's id: its bundle times VLIW_MAX_SLOTS, plus its slot.
// Each broken rule is an error in `broken`, with the bundle and the slot, from 1, as its line and
// column. NULL if an operation has no place, two share one, or a bundle is empty.
VliwProgram *arrange(Arena *arena, const VliwProgram *packed, IntList places, Diagnostics *broken);
