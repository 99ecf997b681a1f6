// One block's operations with what orders them, and the lives of the values that they pass on.
#pragma once

#include "isa/vliw/compiler/graph/graph.h"

#include <limits.h>

enum { NO_STAGE = INT_MAX };

typedef struct {
    int task;
    int delay; // bundles: 0 where both may share one, as when the later overwrites what the other
               // reads
} Edge;

// A value, from one definition or from the block's start.
typedef struct {
    int value;
    int task; // -1 if it comes into the block
    int readers;
    bool leaves_block;
    bool needs_gpr; // it surely outlives its clause
} Life;

typedef struct {
    Op *op;
    VliwSlots slots;
    int slot_count;
    ARRAY(Edge) successors;
    int predecessor_count;
    IntList reads; // lives, each once
    int writes[4]; // lives, by result; -1 where there is none
    int depth;     // the bundles that must come before it
    int height;    // the bundles from it to the block's end, its own included
    int level;     // the fetch clauses that must come before it
    int stage;     // the lowest level of a fetch that waits for it, or NO_STAGE
    bool follows_a_write;
} Task;

// Tasks are in the order of the block's list, which every edge follows.
typedef struct {
    ARRAY(Task) tasks;
    ARRAY(Life) lives;
    int slot_count;
} Tasks;

// `latest_life` is scratch with an entry for each value, all 0, and is left so.
Tasks tasks_of_block(Arena *arena, const Graph *graph, int block, int *latest_life);

// Gives the bundles below which no schedule can go, and what sets that.
int tasks_lower_bound(const Tasks *tasks, const Target *target, VliwBoundKind *kind);

// Fills in the entries for these tasks' operations.
void tasks_describe(const Tasks *tasks, VliwOpReasons *reasons);
