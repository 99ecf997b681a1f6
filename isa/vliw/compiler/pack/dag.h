// The scheduling DAG of a basic block: its operations, what orders them, and the live ranges of the
// values that they pass on.
#pragma once

#include "isa/vliw/compiler/graph/graph.h"

#include <limits.h>

enum { NO_STAGE = INT_MAX };

typedef struct {
    int node;
    int delay; // bundles: 0 where both may share one, as when the later overwrites what the other
               // reads
} DagEdge;

// A value, from one definition or from the block's start.
typedef struct {
    int value;
    int node; // -1 if it comes into the block
    int readers;
    bool leaves_block;
    bool needs_gpr; // it surely outlives its clause
} LiveRange;

typedef struct {
    Operation *op;
    VliwSlots slots;
    int slot_count;
    ARRAY(DagEdge) successors;
    int predecessor_count;
    IntList reads; // live ranges, each once
    int writes[4]; // live ranges, by result; -1 where there is none
    int depth;     // the bundles that must come before it
    int height;    // the bundles from it to the block's end, its own included
    int level;     // the fetch clauses that must come before it
    int stage;     // the lowest level of a fetch that waits for it, or NO_STAGE
    bool follows_a_write;
} DagNode;

// Nodes are in the order of the block's list, which every edge follows.
typedef struct {
    ARRAY(DagNode) nodes;
    ARRAY(LiveRange) live_ranges;
    int slot_count;
} SchedulingDag;

// `latest_life` is scratch with an entry for each value, all 0, and is left so.
SchedulingDag dag_of_block(Arena *arena, const OpGraph *graph, int block, int *latest_range);

// Gives the bundles below which no schedule can go, and what sets that.
int dag_lower_bound(const SchedulingDag *dag, const Target *target, VliwBoundKind *kind);

// Fills in the entries for these nodes' operations.
void dag_describe(const SchedulingDag *dag, VliwOpReasons *reasons);
