// How often each block of the listing runs: as the probe saw its IR run, or, for a listing that has
// no IR, with both arms of every branch and an assumed count for every loop.
#include "estimators/model.h"

#include <math.h>

static Location loop_location(const Workload *work, int loop) {
    const Program *program = work->program;
    const FlowGraph *graph = &work->flow.graph;
    const Block *header = &program->blocks.items[graph->loops.items[loop].header];
    // A listing opens a loop with an instruction of its own, just before the body.
    int opening = header->first_instruction > 0 ? header->first_instruction - 1 : 0;
    return program->instructions.items[opening].location;
}

static void guess_frequencies(Workload *work) {
    Flow *flow = &work->flow;
    const FlowGraph *graph = &flow->graph;
    const char *home = work->program->kernel->location.file;
    double *runs = ARENA_ARRAY(work->scratch, double, graph->loops.count);
    for (int loop = 0; loop < graph->loops.count; loop++) {
        flow->trips[loop] = line_value(work->launch->trips, loop_location(work, loop), home);
        if (isnan(flow->trips[loop])) {
            flow->trips[loop] = ASSUMED_TRIPS;
            assume(work,
                   (Guess){GUESS_LISTING_TRIPS, NULL, loop_location(work, loop), ASSUMED_TRIPS});
        }
        int parent = graph->loops.items[loop].parent;
        runs[loop] = fmin(flow->trips[loop] * (parent == NO_LOOP ? 1 : runs[parent]), 1e30);
    }
    int forks = 0;
    for (int i = 0; i < graph->order.count; i++) {
        int block = graph->order.items[i];
        const FlowNode *node = &graph->nodes[block];
        flow->frequency[block] = node->loop == NO_LOOP ? 1 : runs[node->loop];
        flow->lanes[block] = work->grid.thread_count / work->grid.wave_count;
        forks += node->successors.count > 1 && node->loop == NO_LOOP;
    }
    if (forks > graph->loops.count)
        assume(work, (Guess){.kind = GUESS_LISTING_ARMS});
}

static const BlockProfile *probed(const Workload *work, int block) {
    return profile_block(work->probe, work->program->blocks.items[block].ir_block);
}

// A block that code generation added runs as often as the edge that it sits on.
static void inherit_frequency(Workload *work, int block) {
    Flow *flow = &work->flow;
    const FlowNode *node = &flow->graph.nodes[block];
    flow->frequency[block] = block == 0;
    flow->lanes[block] = work->grid.thread_count / work->grid.wave_count;
    for (int i = 0; i < node->predecessors.count; i++) {
        if (!flow_graph_leads_forward(&flow->graph, node->predecessors.items[i], block))
            continue;
        int from = flow_graph_before_loops_left(&flow->graph, node->predecessors.items[i], block);
        if (flow->frequency[from] > flow->frequency[block]) {
            flow->frequency[block] = flow->frequency[from];
            flow->lanes[block] = flow->lanes[from];
        }
    }
    const BlockProfile *next =
        node->successors.count == 1 ? probed(work, node->successors.items[0]) : NULL;
    if (next)
        flow->frequency[block] = fmin(flow->frequency[block], next->frequency);
}

static void take_frequencies(Workload *work) {
    Flow *flow = &work->flow;
    const FlowGraph *graph = &flow->graph;
    for (int i = 0; i < graph->order.count; i++) {
        int block = graph->order.items[i];
        const BlockProfile *seen = probed(work, block);
        if (seen) {
            flow->frequency[block] = seen->frequency;
            flow->lanes[block] = seen->lanes;
        } else {
            inherit_frequency(work, block);
        }
    }
    for (int loop = 0; loop < graph->loops.count; loop++) {
        int header = graph->loops.items[loop].header, before = graph->nodes[header].dominator;
        double entries = before == NO_NODE ? 1 : flow->frequency[before];
        flow->trips[loop] = fmax(1, share_of(flow->frequency[header], entries));
        const BlockProfile *seen = probed(work, header);
        if (seen && seen->frequency == 0 && seen->loop != NO_LOOP)
            flow->trips[loop] = fmax(1, work->probe->loops.items[seen->loop].unreached_trips);
    }
}

void flow_find(Workload *work) {
    const Program *program = work->program;
    Flow *flow = &work->flow;
    int count = program->blocks.count;
    flow->graph = flow_graph_create(work->scratch, count);
    flow->block_of = ARENA_ARRAY(work->scratch, int, program->instructions.count);
    for (int index = 0; index < count; index++) {
        const Block *block = &program->blocks.items[index];
        for (int i = 0; i < block->successors.count; i++)
            flow_graph_add_edge(work->scratch, &flow->graph, index, block->successors.items[i]);
        for (int i = 0; i < block->instruction_count; i++)
            flow->block_of[block->first_instruction + i] = index;
    }
    flow_graph_analyse(work->scratch, &flow->graph);
    flow->frequency = ARENA_ARRAY(work->scratch, double, count);
    flow->lanes = ARENA_ARRAY(work->scratch, double, count);
    flow->trips = ARENA_ARRAY(work->scratch, double, flow->graph.loops.count);
    if (work->probe)
        take_frequencies(work);
    else
        guess_frequencies(work);
    flow->longest_frequency = ARENA_ARRAY(work->scratch, double, count);
    for (int block = 0; block < count; block++) {
        const BlockProfile *seen = probed(work, block);
        flow->longest_frequency[block] = seen ? seen->longest_frequency : flow->frequency[block];
    }
}

void flow_describe_loops(Model *model) {
    const Workload *work = model->work;
    for (int loop = 0; loop < work->flow.graph.loops.count; loop++) {
        Loop facts = {loop_location(work, loop), work->flow.trips[loop], .assumed = true};
        for (int i = 0; i < work->program->instructions.count; i++)
            if (flow_graph_loop_holds(&work->flow.graph, loop, work->flow.block_of[i]))
                facts.alu_share += model->estimate->weights[i].share;
        ARRAY_PUSH(work->arena, &model->estimate->loops, facts);
    }
}

double flow_count(const Workload *work, Unit unit, unsigned traits) {
    double count = 0;
    for (int i = 0; i < work->program->instructions.count; i++) {
        const Instruction *instruction = &work->program->instructions.items[i];
        if (instruction->unit == unit && (instruction->traits & traits) == traits)
            count += instruction_frequency(work, i);
    }
    return count;
}

// ---- The cheapest and the dearest path. A path goes once through each loop's body, at the cost of
// all its trips, and avoids the edges that this launch is known never to take.

typedef struct {
    double least, most;
} Extremes;

static bool rests_on_guess(const Workload *work, int block) {
    const BlockProfile *seen = probed(work, block);
    return !work->probe || (seen && seen->guessed);
}

static bool may_take(const Workload *work, int from, int to) {
    const Flow *flow = &work->flow;
    if (flow->frequency[to] == 0 && flow->frequency[from] > 0 && !rests_on_guess(work, to))
        return false;
    IntList arms = flow->graph.nodes[from].successors;
    for (int i = 0; i < arms.count; i++) {
        int other = arms.items[i];
        const FlowNode *node = &flow->graph.nodes[other];
        bool is_only_way_in =
            node->predecessors.count == 1 + flow_graph_is_header(&flow->graph, other);
        if (other != to && is_only_way_in && flow_graph_leads_forward(&flow->graph, from, other) &&
            node->position < flow->graph.nodes[to].position && !rests_on_guess(work, other) &&
            flow->frequency[other] >= flow->frequency[from] * (1 - 1e-9))
            return false; // every wavefront goes through the other arm first
    }
    return true;
}

static void extend(Extremes *to, Extremes from) {
    to->least = fmin(to->least, from.least);
    to->most = fmax(to->most, from.most);
}

// Carries a path that has reached the end of a loop's body on to wherever the loop is left for.
static void leave_loop(const Workload *work, int loop, Extremes path, Extremes *paths) {
    const FlowGraph *graph = &work->flow.graph;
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

static double trips_around(const Flow *flow, int block) {
    double trips = 1;
    for (int loop = flow->graph.nodes[block].loop; loop != NO_LOOP;
         loop = flow->graph.loops.items[loop].parent)
        trips = fmin(trips * flow->trips[loop], 1e30);
    return trips;
}

void flow_extremes(const Workload *work, const double *block_costs, double *least, double *most) {
    const FlowGraph *graph = &work->flow.graph;
    const Extremes unreached = {INFINITY, -INFINITY};
    Extremes *paths = ARENA_ARRAY(work->scratch, Extremes, graph->node_count), whole = unreached;
    for (int block = 1; block < graph->node_count; block++)
        paths[block] = unreached;
    for (int i = 0; i < graph->order.count; i++) {
        int from = graph->order.items[i];
        const FlowNode *node = &graph->nodes[from];
        double cost = block_costs[from] * trips_around(&work->flow, from);
        Extremes path = {paths[from].least + cost, paths[from].most + cost};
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
    *least = whole.least;
    *most = whole.most;
}
