// A path goes once through each loop's body, at the cost of all its trips, and avoids the edges
// that this launch is known never to take.
#include "estimators/paths.h"

#include <math.h>

static bool rests_on_guess(const Workload *work, int block) {
    const BlockProfile *seen =
        profile_block(work->profile, work->program->blocks.items[block].ir_block);
    return !work->profile->slice || (seen && seen->guessed);
}

static bool may_take(const Workload *work, int from, int to) {
    const Frequencies *frequencies = &work->frequencies;
    if (frequencies->mean[to] == 0 && frequencies->mean[from] > 0 && !rests_on_guess(work, to))
        return false;
    IntList arms = frequencies->graph.nodes[from].successors;
    for (int i = 0; i < arms.count; i++) {
        int other = arms.items[i];
        const FlowNode *node = &frequencies->graph.nodes[other];
        bool is_only_way_in =
            node->predecessors.count == 1 + flow_graph_is_header(&frequencies->graph, other);
        if (other != to && is_only_way_in &&
            flow_graph_leads_forward(&frequencies->graph, from, other) &&
            node->position < frequencies->graph.nodes[to].position &&
            !rests_on_guess(work, other) &&
            frequencies->mean[other] >= frequencies->mean[from] * (1 - 1e-9))
            return false; // every wavefront goes through the other arm first
    }
    return true;
}

static void extend(PathCosts *to, PathCosts from) {
    to->least = fmin(to->least, from.least);
    to->most = fmax(to->most, from.most);
}

// Carries a path that has reached the end of a loop's body on to wherever the loop is left for.
static void leave_loop(const Workload *work, int loop, PathCosts path, PathCosts *paths) {
    const FlowGraph *graph = &work->frequencies.graph;
    for (int i = graph->loops.items[loop].begin; i < graph->loops.items[loop].end; i++) {
        int from = graph->order.items[i];
        IntList successors = graph->nodes[from].successors;
        for (int k = 0; k < successors.count; k++) {
            int to = successors.items[k];
            if (flow_graph_loop_holds(graph, loop, to))
                continue;
            if (flow_graph_leads_forward(graph, from, to))
                extend(&paths[to], path);
            else if (flow_graph_is_header(graph, to))
                leave_loop(work, graph->nodes[to].loop, path, paths);
        }
    }
}

static double trips_around(const Frequencies *frequencies, int block) {
    double trips = 1;
    for (int loop = frequencies->graph.nodes[block].loop; loop != NO_LOOP;
         loop = frequencies->graph.loops.items[loop].parent)
        trips = fmin(trips * frequencies->trips[loop], 1e30);
    return trips;
}

PathCosts path_costs(Arena *scratch, const Workload *work, const double *block_costs) {
    const FlowGraph *graph = &work->frequencies.graph;
    const PathCosts unreached = {INFINITY, -INFINITY};
    PathCosts *paths = ARENA_ARRAY(scratch, PathCosts, graph->node_count), whole = unreached;
    for (int block = 1; block < graph->node_count; block++)
        paths[block] = unreached;
    for (int i = 0; i < graph->order.count; i++) {
        int from = graph->order.items[i];
        const FlowNode *node = &graph->nodes[from];
        double cost = block_costs[from] * trips_around(&work->frequencies, from);
        PathCosts path = {paths[from].least + cost, paths[from].most + cost};
        if (node->successors.count == 0)
            extend(&whole, path);
        for (int k = 0; k < node->successors.count; k++) {
            int to = node->successors.items[k];
            bool stays = node->loop == NO_LOOP || flow_graph_loop_holds(graph, node->loop, to);
            if (!flow_graph_leads_forward(graph, from, to) && flow_graph_is_header(graph, to))
                leave_loop(work, graph->nodes[to].loop, path, paths);
            else if (stays && may_take(work, from, to))
                extend(&paths[to], path);
        }
    }
    return whole;
}
