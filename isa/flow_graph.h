// The loops of a control-flow graph, and the order in which a wavefront visits its nodes.
#pragma once

#include "support/array.h"

#include <stdbool.h>

enum { NO_NODE = -1, NO_LOOP = -1 };

typedef struct {
    int header;
    int parent;     // or NO_LOOP
    int begin, end; // its nodes are order[begin] up to order[end - 1], the header first
} FlowLoop;

typedef struct {
    IntList successors, predecessors;
    int position;  // in `order`; NO_NODE if nothing leads here
    int loop;      // the innermost that holds it, or NO_LOOP
    int dominator; // the nearest node that every way here passes; NO_NODE for the entry
} FlowNode;

typedef struct {
    FlowNode *nodes; // the entry is the first
    int node_count;
    IntList order;         // reverse post-order, with each loop's nodes kept together
    ARRAY(FlowLoop) loops; // each after the one around it
} FlowGraph;

FlowGraph flow_graph_create(Arena *arena, int node_count);
void flow_graph_add_edge(Arena *arena, FlowGraph *graph, int from, int to);

// Fills in all that follows from the edges.
void flow_graph_analyse(Arena *arena, FlowGraph *graph);

// `from`, or if the edge to `to` leaves loops, the block from which those were entered.
int flow_graph_before_loops_left(const FlowGraph *graph, int from, int to);

static inline bool flow_graph_loop_holds(const FlowGraph *graph, int loop, int node) {
    int position = graph->nodes[node].position;
    return position >= graph->loops.items[loop].begin && position < graph->loops.items[loop].end;
}

static inline bool flow_graph_is_header(const FlowGraph *graph, int node) {
    int loop = graph->nodes[node].loop;
    return loop != NO_LOOP && graph->loops.items[loop].header == node;
}

// Whether the edge leads from a node that runs to a later one.
static inline bool flow_graph_leads_forward(const FlowGraph *graph, int from, int to) {
    int position = graph->nodes[from].position;
    return position != NO_NODE && position < graph->nodes[to].position;
}
