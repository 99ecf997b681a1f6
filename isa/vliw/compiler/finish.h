// From a graph in SSA form to the machine's code: the half of the compiler that repacking shares.
#pragma once

#include "isa/vliw/compiler/graph/graph.h"

// Fills in the program's code, from `arena`, and gives true; or, if the graph needs more registers
// than the limit, leaves the program alone. The graph is used up either way.
bool finish_program(Arena *arena, OpGraph *graph, int gpr_limit, bool record_why,
                    VliwProgram *program);
