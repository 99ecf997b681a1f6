// The validators of the two passes whose result is not the graph. See graph/validate.h.
#pragma once

#include "isa/vliw/compiler/emit/allocate.h"

// Each operation is scheduled once, in slots of its own, and reads the definitions that it read in
// its basic block's list.
StringList packing_faults(Arena *arena, const OpGraph *graph, const Packing *packing);

// Each register that is read holds the value that is wanted.
StringList allocation_faults(Arena *arena, const OpGraph *graph, const Packing *packing,
                             const Allocation *allocation);
