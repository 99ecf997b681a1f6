// The passes over a graph in SSA form, in the order that they run. Each needs the use counts of
// graph_remove_dead().
#pragma once

#include "isa/vliw/compiler/graph/graph.h"

// Runs them all. `live_limit` is improve_spill()'s, or 0 for no spilling.
void improve_graph(OpGraph *graph, bool as_written, int live_limit);

// Rebalances sums, products, logic and runs of choices. A kernel with few operations side by side
// takes as many bundles as its longest chain, however well it is packed.
void improve_chains(OpGraph *graph);

// Joins operations that the hardware does in one: multiply-adds, output scales and clamps.
void improve_fuse(OpGraph *graph);

// Joins two reads of local memory in one, since a bundle holds only one LDS operation.
void improve_lds_reads(OpGraph *graph);

// Moves values to scratch memory until at most `limit` are live at once, as far as it can.
void improve_spill(OpGraph *graph, int limit);

// The multiplication that makes a word, if it could become part of the addition `sum`.
const Operation *improve_fusable_product(const OpGraph *graph, const Operation *sum, Word word);
