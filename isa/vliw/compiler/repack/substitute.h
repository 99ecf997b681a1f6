// Stand-ins for the integer operations that only one of the two architectures has.
#pragma once

#include "isa/vliw/compiler/graph/graph.h"

bool substitute_exists(VliwOpcode opcode);

// Replaces each operation that the graph's target lacks by others that give the same bits.
void substitute_missing(OpGraph *graph);
