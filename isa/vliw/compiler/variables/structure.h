// Any reducible control flow as nested ifs and loops.
//
// A block with one predecessor nests under that one's branch. A block where ways meet follows its
// immediate dominator, or the loop that is left on the way to it. Threads that are bound for a
// later block may pass there too: then each edge sets the graph's selector to its target's number,
// and a guard lets in only the threads that hold that number. No code is duplicated.
#pragma once

#include "isa/vliw/compiler/graph/graph.h"

typedef enum {
    NODE_CODE,         // the block
    NODE_IF,           // the block, then `body` where its branch holds and `otherwise` elsewhere
    NODE_BREAK_UNLESS, // the block; threads for which its branch doesn't hold leave the loop
    NODE_LOOP,         // `body`, for ever; the block is its header
    NODE_BREAK,        // after the block
    NODE_GUARD,        // `body`, for threads whose selector is `number`; runs as often as the block
    NODE_GUARD_BREAK,  // those threads leave the loop
} ControlNodeKind;

typedef ARRAY(struct ControlNode) ControlNodes;

typedef struct ControlNode {
    ControlNodeKind kind;
    int block, number;
    ControlNodes body, otherwise;
} ControlNode;

// Also adds the operations on the selector.
ControlNodes structure_build(OpGraph *graph);

// Drops empty code, and turns branches round where that saves an arm.
void structure_tidy(OpGraph *graph, ControlNodes *nodes);
