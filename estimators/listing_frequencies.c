// A listing has no slice for the probe to run. There a loop makes the trips that --trips gives it,
// and a branch is taken by the share of the wavefronts that --taken gives. Where they are silent,
// the trips are assumed and every wavefront runs both arms.
#include "estimators/frequencies.h"

#include <math.h>

static Location first_location(const Program *program, int block, int offset) {
    int index = program->blocks.items[block].first_instruction + offset;
    return program->instructions.items[index < 0 ? 0 : index].location;
}

// Of the first instruction in the block that branches; line 0 if there is none.
static Location branch_location(const Program *program, int number) {
    const Block *block = &program->blocks.items[number];
    for (int i = 0; i < block->instruction_count; i++)
        if (program->instructions.items[block->first_instruction + i].traits & TRAIT_BRANCHES)
            return first_location(program, number, i);
    return (Location){0};
}

// TeraScale opens a loop with an instruction of its own, just before the body. On later chips a
// loop goes by its first instruction, its label, or a branch that leads back to it.
static ListedChoice find_trips(const Program *program, const FlowGraph *graph, int loop,
                               LineValues given) {
    const char *home = program->kernel->location.file;
    int header = graph->loops.items[loop].header;
    Location before = first_location(program, header, -1);
    Location first =
        arch_is_vliw(program->target.arch) ? before : first_location(program, header, 0);
    for (Location at = first; at.line == first.line || at.line > before.line; at.line--)
        if (!isnan(line_value(given, at, home)))
            return (ListedChoice){at, line_value(given, at, home), false};
    IntList sources = graph->nodes[header].predecessors;
    for (int i = 0; i < sources.count; i++) {
        Location at = branch_location(program, sources.items[i]);
        if (flow_graph_loop_holds(graph, loop, sources.items[i]) &&
            !isnan(line_value(given, at, home)))
            return (ListedChoice){at, line_value(given, at, home), false};
    }
    return (ListedChoice){first, ASSUMED_TRIPS, true};
}

// Whether a block ends in a choice of two ways, neither of which leaves its loop or starts the next
// trip alone.
static bool forks(const FlowGraph *graph, int block) {
    const FlowNode *node = &graph->nodes[block];
    for (int i = 0; i < node->successors.count; i++)
        if (node->loop != NO_LOOP &&
            !flow_graph_loop_holds(graph, node->loop, node->successors.items[i]))
            return false;
    return node->successors.count == 2;
}

// The way that the block's branch takes: the other falls through, or is a jump that follows it.
static int branch_target(const FlowGraph *graph, int block) {
    const int *ways = graph->nodes[block].successors.items;
    return ways[0] == block + 1 ? ways[1] : ways[0];
}

// The share of the wavefronts that come to a block, in a trip of each loop around it. As one may
// run both arms of a branch, the ways in add up to at most the share of the block that all of them
// pass.
static double arriving_share(const FlowGraph *graph, int block, const double *shares,
                             const double *taken) {
    const FlowNode *node = &graph->nodes[block];
    double sum = 0;
    for (int i = 0; i < node->predecessors.count; i++) {
        int from = node->predecessors.items[i];
        if (!flow_graph_leads_forward(graph, from, block))
            continue;
        double part = isnan(taken[from])                    ? 1
                      : branch_target(graph, from) == block ? taken[from]
                                                            : 1 - taken[from];
        sum += part * shares[flow_graph_before_loops_left(graph, from, block)];
    }
    return node->dominator == NO_NODE
               ? 1
               : fmin(sum, shares[flow_graph_before_loops_left(graph, node->dominator, block)]);
}

void listing_frequencies(Arena *arena, const Program *program, const Profile *profile,
                         Frequencies *found) {
    const FlowGraph *graph = &found->graph;
    double *runs = ARENA_ARRAY(arena, double, graph->loops.count);
    for (int loop = 0; loop < graph->loops.count; loop++) {
        ListedChoice trips = find_trips(program, graph, loop, profile->launch->trips);
        ARRAY_PUSH(arena, &found->listed_loops, trips);
        if (trips.assumed)
            guesses_add(
                arena, &found->guesses,
                (Guess){GUESS_LISTING_TRIPS, .location = trips.location, .value = trips.value});
        int parent = graph->loops.items[loop].parent;
        found->trips[loop] = trips.value;
        runs[loop] = fmin(trips.value * (parent == NO_LOOP ? 1 : runs[parent]), 1e30);
    }
    double *shares = ARENA_ARRAY(arena, double, graph->node_count);
    double *taken = ARENA_ARRAY(arena, double, graph->node_count);
    for (int i = 0; i < graph->order.count; i++) {
        int block = graph->order.items[i], loop = graph->nodes[block].loop;
        shares[block] = arriving_share(graph, block, shares, taken);
        found->mean[block] = shares[block] * (loop == NO_LOOP ? 1 : runs[loop]);
        found->longest[block] = shares[block] > 0 ? found->mean[block] / shares[block] : 0;
        found->lanes[block] = profile->grid.thread_count / profile->grid.wave_count;
        Location at = branch_location(program, block);
        taken[block] = forks(graph, block)
                           ? line_value(profile->launch->taken, at, program->kernel->location.file)
                           : NAN;
        if (!isnan(taken[block]))
            ARRAY_PUSH(arena, &found->listed_branches, (ListedChoice){at, taken[block], false});
        else if (forks(graph, block))
            guesses_add(arena, &found->guesses, (Guess){.kind = GUESS_LISTING_ARMS});
    }
}
