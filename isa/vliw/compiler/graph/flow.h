// The shape of a graph's control flow, and which values are live along it.
#pragma once

#include "isa/vliw/compiler/graph/graph.h"

// Fills in each block's dominator, loop and depth.
void flow_analyse(OpGraph *graph);

bool flow_dominates(const OpGraph *graph, int dominator, int block);

// Whether the loop with this header holds the block. Loop -1 is the whole kernel.
bool flow_loop_holds(const OpGraph *graph, int loop, int block);

// Fills in live_in and live_out. Registers are private to a thread, and a thread follows the
// graph's edges whatever its wavefront does, so this is all that allocation needs. A phi reads its
// word at the end of that predecessor.
void flow_find_liveness(OpGraph *graph);
