// Finds loops by a depth-first search: an edge back to a node that is still open closes one. A loop
// that has a second way in keeps only the nodes that the search reached through its header.
#include "isa/flow_graph.h"

typedef struct {
    Arena *arena;
    FlowGraph *graph;
    IntList post_order;
    int *opened, *closed; // the search's clock at each node; 0 if it never got there
    int *header;          // of the innermost loop around a node, not counting the one that it heads
    bool *is_header;
    IntList *members; // by header, the nodes directly in its loop; last, those in no loop
} Search;

FlowGraph flow_graph_create(Arena *arena, int node_count) {
    return (FlowGraph){.nodes = ARENA_ARRAY(arena, FlowNode, node_count), .node_count = node_count};
}

void flow_graph_add_edge(Arena *arena, FlowGraph *graph, int from, int to) {
    ARRAY_PUSH(arena, &graph->nodes[from].successors, to);
    ARRAY_PUSH(arena, &graph->nodes[to].predecessors, from);
}

static void search_depth_first(Search *search) {
    const FlowGraph *graph = search->graph;
    int *followed = ARENA_ARRAY(search->arena, int, graph->node_count);
    IntList path = {0};
    int clock = 0;
    ARRAY_PUSH(search->arena, &path, 0);
    search->opened[0] = ++clock;
    while (path.count) {
        int node = ARRAY_LAST(&path);
        IntList successors = graph->nodes[node].successors;
        if (followed[node] == successors.count) {
            search->closed[node] = ++clock;
            ARRAY_PUSH(search->arena, &search->post_order, node);
            path.count--;
            continue;
        }
        // The last successor first, so that the order has the first one first.
        int next = successors.items[successors.count - ++followed[node]];
        if (!search->opened[next]) {
            search->opened[next] = ++clock;
            ARRAY_PUSH(search->arena, &path, next);
        }
    }
}

static bool descends_from(const Search *search, int node, int ancestor) {
    return search->opened[node] >= search->opened[ancestor] &&
           search->closed[node] <= search->closed[ancestor];
}

// Walks back from `header` through its descendants, over the inner loops that are found already.
static void collect_loop(Search *search, int header, IntList *work) {
    ARRAY_PUSH(search->arena, work, header);
    while (work->count) {
        IntList predecessors = search->graph->nodes[work->items[--work->count]].predecessors;
        for (int i = 0; i < predecessors.count; i++) {
            int node = predecessors.items[i];
            if (!descends_from(search, node, header))
                continue;
            search->is_header[header] = true;
            while (search->header[node] != NO_NODE)
                node = search->header[node];
            if (node != header) {
                search->header[node] = header;
                ARRAY_PUSH(search->arena, work, node);
            }
        }
    }
}

static void place_node(Search *search, int node, int loop) {
    FlowGraph *graph = search->graph;
    if (search->is_header[node]) {
        ARRAY_PUSH(search->arena, &graph->loops,
                   (FlowLoop){.header = node, .parent = loop, .begin = graph->order.count});
        loop = graph->loops.count - 1;
    }
    graph->nodes[node].loop = loop;
    graph->nodes[node].position = graph->order.count;
    ARRAY_PUSH(search->arena, &graph->order, node);
    if (search->is_header[node]) {
        for (int i = 0; i < search->members[node].count; i++)
            place_node(search, search->members[node].items[i], loop);
        graph->loops.items[loop].end = graph->order.count;
    }
}

static int common_dominator(const FlowGraph *graph, int a, int b) {
    while (a != b && a != NO_NODE && b != NO_NODE) {
        if (graph->nodes[a].position > graph->nodes[b].position)
            a = graph->nodes[a].dominator;
        else
            b = graph->nodes[b].dominator;
    }
    return a == b ? a : 0;
}

static void find_dominators(FlowGraph *graph) {
    for (int i = 1; i < graph->order.count; i++) {
        int index = graph->order.items[i];
        FlowNode *node = &graph->nodes[index];
        for (int k = 0; k < node->predecessors.count; k++) {
            int from = node->predecessors.items[k];
            if (flow_graph_leads_forward(graph, from, index))
                node->dominator = node->dominator == NO_NODE
                                      ? from
                                      : common_dominator(graph, node->dominator, from);
        }
    }
}

void flow_graph_analyse(Arena *arena, FlowGraph *graph) {
    int count = graph->node_count;
    if (count == 0)
        return;
    Search search = {.arena = arena,
                     .graph = graph,
                     .opened = ARENA_ARRAY(arena, int, count),
                     .closed = ARENA_ARRAY(arena, int, count),
                     .header = ARENA_ARRAY(arena, int, count),
                     .is_header = ARENA_ARRAY(arena, bool, count),
                     .members = ARENA_ARRAY(arena, IntList, count + 1)};
    for (int node = 0; node < count; node++) {
        search.header[node] = graph->nodes[node].position = graph->nodes[node].dominator = NO_NODE;
        graph->nodes[node].loop = NO_LOOP;
    }
    search_depth_first(&search);
    IntList work = {0};
    for (int i = 0; i < search.post_order.count; i++)
        collect_loop(&search, search.post_order.items[i], &work);
    for (int i = search.post_order.count - 1; i >= 0; i--) {
        int node = search.post_order.items[i], header = search.header[node];
        ARRAY_PUSH(arena, &search.members[header == NO_NODE ? count : header], node);
    }
    for (int i = 0; i < search.members[count].count; i++)
        place_node(&search, search.members[count].items[i], NO_LOOP);
    find_dominators(graph);
}

int flow_graph_before_loops_left(const FlowGraph *graph, int from, int to) {
    for (;;) {
        int loop = graph->nodes[from].loop;
        if (loop == NO_LOOP || flow_graph_loop_holds(graph, loop, to))
            return from;
        int before = graph->nodes[graph->loops.items[loop].header].dominator;
        if (before == NO_NODE)
            return from;
        from = before;
    }
}
