// Where values are live, as ranges of positions. The blocks lie one after another in the graph's
// order; step s reads at position 2s and writes at 2s + 1, so a value may take over the register of
// one that its own step reads for the last time.
#pragma once

#include "isa/vliw/compiler/graph/graph.h"

typedef struct {
    int first, last;
} Range;

// Disjoint, the latest first.
typedef ARRAY(Range) Ranges;

// Builds ranges by walking the code backwards: for each block, the last first, call
// ranges_enter_block(), then ranges_define() and ranges_read() for each step, the last first.
typedef struct {
    Arena *arena;
    Ranges *of_value;
    bool *live;
    IntList touched;
    int block_start;
} RangeWalk;

RangeWalk ranges_start(Arena *arena, const Graph *graph);

// The block's steps run from `first_step` up to, but not including, `end_step`.
void ranges_enter_block(RangeWalk *walk, const BasicBlock *block, int first_step, int end_step);

// Returns whether anything reads this definition. One that nothing reads gets no range.
bool ranges_define(RangeWalk *walk, int value, int step);
void ranges_read(RangeWalk *walk, int value, int step);

bool ranges_overlap(const Ranges *a, const Ranges *b);
Ranges ranges_union(Arena *arena, const Ranges *a, const Ranges *b);

// Ranges over the operations in the order of their lists, one step each, after a step at which the
// block's phis are defined. `first_steps` gets each block's first step, and one more for the end.
Ranges *ranges_in_list_order(Arena *arena, Graph *graph, int **first_steps);
