// A block runs as often as the probe saw its part of the slice run. A listing has no slice: there
// both arms of every branch run, and every loop makes an assumed number of trips.
#include "estimators/frequencies.h"

#include <math.h>

Location listing_loop_location(const Program *program, const FlowGraph *graph, int loop) {
    const Block *header = &program->blocks.items[graph->loops.items[loop].header];
    // A listing opens a loop with an instruction of its own, just before the body.
    int opening = header->first_instruction > 0 ? header->first_instruction - 1 : 0;
    return program->instructions.items[opening].location;
}

static void assume_frequencies(Arena *arena, const Program *program, const Profile *profile,
                               Frequencies *found) {
    const FlowGraph *graph = &found->graph;
    double *runs = ARENA_ARRAY(arena, double, graph->loops.count);
    for (int loop = 0; loop < graph->loops.count; loop++) {
        Location at = listing_loop_location(program, graph, loop);
        found->trips[loop] = line_value(profile->launch->trips, at, program->kernel->location.file);
        if (isnan(found->trips[loop])) {
            found->trips[loop] = ASSUMED_TRIPS;
            guesses_add(arena, &found->guesses,
                        (Guess){GUESS_LISTING_TRIPS, .location = at, .value = ASSUMED_TRIPS});
        }
        int parent = graph->loops.items[loop].parent;
        runs[loop] = fmin(found->trips[loop] * (parent == NO_LOOP ? 1 : runs[parent]), 1e30);
    }
    int forks = 0;
    for (int i = 0; i < graph->order.count; i++) {
        int block = graph->order.items[i];
        const FlowNode *node = &graph->nodes[block];
        found->mean[block] = found->longest[block] = node->loop == NO_LOOP ? 1 : runs[node->loop];
        found->lanes[block] = profile->grid.thread_count / profile->grid.wave_count;
        forks += node->successors.count > 1 && node->loop == NO_LOOP;
    }
    if (forks > graph->loops.count)
        guesses_add(arena, &found->guesses, (Guess){.kind = GUESS_LISTING_ARMS});
}

// A block that code generation added runs as often as the edge that it sits on.
static void inherit_frequency(const Program *program, const Profile *profile, int block,
                              Frequencies *found) {
    const FlowNode *node = &found->graph.nodes[block];
    found->mean[block] = block == 0;
    found->lanes[block] = profile->grid.thread_count / profile->grid.wave_count;
    for (int i = 0; i < node->predecessors.count; i++) {
        if (!flow_graph_leads_forward(&found->graph, node->predecessors.items[i], block))
            continue;
        int from = flow_graph_before_loops_left(&found->graph, node->predecessors.items[i], block);
        if (found->mean[from] > found->mean[block]) {
            found->mean[block] = found->mean[from];
            found->lanes[block] = found->lanes[from];
        }
    }
    if (node->successors.count == 1) {
        const BlockProfile *next =
            profile_block(profile, program->blocks.items[node->successors.items[0]].ir_block);
        found->mean[block] = fmin(found->mean[block], next ? next->frequency : INFINITY);
    }
    found->longest[block] = found->mean[block];
}

static void take_frequencies(const Program *program, const Profile *profile, Frequencies *found) {
    const FlowGraph *graph = &found->graph;
    for (int i = 0; i < graph->order.count; i++) {
        int block = graph->order.items[i];
        const BlockProfile *seen = profile_block(profile, program->blocks.items[block].ir_block);
        if (seen) {
            found->mean[block] = seen->frequency;
            found->longest[block] = seen->longest_frequency;
            found->lanes[block] = seen->lanes;
        } else {
            inherit_frequency(program, profile, block, found);
        }
    }
    for (int loop = 0; loop < graph->loops.count; loop++) {
        int header = graph->loops.items[loop].header, before = graph->nodes[header].dominator;
        double entries = before == NO_NODE ? 1 : found->mean[before];
        found->trips[loop] = fmax(1, share_of(found->mean[header], entries));
        const BlockProfile *seen = profile_block(profile, program->blocks.items[header].ir_block);
        if (seen && seen->frequency == 0 && seen->loop != NO_LOOP)
            found->trips[loop] = fmax(1, profile->loops.items[seen->loop].unreached_trips);
    }
}

Frequencies frequencies_of(Arena *arena, const Program *program, const Profile *profile) {
    int count = program->blocks.count;
    Frequencies found = {.graph = flow_graph_create(arena, count),
                         .mean = ARENA_ARRAY(arena, double, count),
                         .lanes = ARENA_ARRAY(arena, double, count),
                         .longest = ARENA_ARRAY(arena, double, count),
                         .block_of = ARENA_ARRAY(arena, int, program->instructions.count)};
    for (int index = 0; index < count; index++) {
        const Block *block = &program->blocks.items[index];
        for (int i = 0; i < block->successors.count; i++)
            flow_graph_add_edge(arena, &found.graph, index, block->successors.items[i]);
        for (int i = 0; i < block->instruction_count; i++)
            found.block_of[block->first_instruction + i] = index;
    }
    flow_graph_analyse(arena, &found.graph);
    found.trips = ARENA_ARRAY(arena, double, found.graph.loops.count);
    if (profile->slice)
        take_frequencies(program, profile, &found);
    else
        assume_frequencies(arena, program, profile, &found);
    return found;
}
