// A block runs as often as the probe saw its part of the slice run.
#include "estimators/frequencies.h"

#include <math.h>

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
        listing_frequencies(arena, program, profile, &found);
    return found;
}
