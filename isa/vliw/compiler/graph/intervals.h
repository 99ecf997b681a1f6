// Where values are live, as intervals of positions. The blocks lie one after another in the graph's
// order; step s reads at position 2s and writes at 2s + 1, so a value may take over the register of
// one that its own step reads for the last time.
#pragma once

#include "isa/vliw/compiler/graph/graph.h"

typedef struct {
    int first, last;
} LiveInterval;

// Disjoint, the latest first.
typedef ARRAY(LiveInterval) LiveIntervals;

// Builds intervals by walking the code backwards: for each block, the last first, call
// intervals_enter_block(), then intervals_define() and intervals_read() for each step, the last
// first.
typedef struct {
    Arena *arena;
    LiveIntervals *of_value;
    bool *live;
    IntList touched;
    int block_start;
} IntervalWalk;

IntervalWalk intervals_start(Arena *arena, const OpGraph *graph);

// The block's steps run from `first_step` up to, but not including, `end_step`.
void intervals_enter_block(IntervalWalk *walk, const BasicBlock *block, int first_step,
                           int end_step);

// Returns whether anything reads this definition. One that nothing reads gets no interval.
bool intervals_define(IntervalWalk *walk, int value, int step);
void intervals_read(IntervalWalk *walk, int value, int step);

bool intervals_overlap(const LiveIntervals *a, const LiveIntervals *b);
LiveIntervals intervals_union(Arena *arena, const LiveIntervals *a, const LiveIntervals *b);

// Intervals over the operations in the order of their lists, one step each, after a step at which
// the block's phis are defined. `first_steps` gets each block's first step, and one more for the
// end.
LiveIntervals *intervals_in_list_order(Arena *arena, OpGraph *graph, int **first_steps);
