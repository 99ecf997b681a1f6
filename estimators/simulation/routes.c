#include "estimators/simulation/routes.h"

#include <math.h>

enum { UNTRACED_TRIPS = 8 };
static const double NEGLIGIBLE_SHARE = 0.005; // of the instructions that are run

// A block that code generation added goes with the block after it, unless that heads a loop that it
// leads into, and else with the one before.
static int slice_block_of(const Workload *work, const int *found, int block) {
    const Frequencies *frequencies = &work->frequencies;
    const FlowNode *node = &frequencies->graph.nodes[block];
    int own = work->program->blocks.items[block].ir_block;
    if (own || node->position == 0)
        return own ? own : 1;
    int next = node->successors.count == 1 ? node->successors.items[0] : NO_NODE;
    if (next != NO_NODE && work->program->blocks.items[next].ir_block &&
        !flow_graph_is_header(&frequencies->graph, next))
        return work->program->blocks.items[next].ir_block;
    int before = flow_graph_before_loops_left(&frequencies->graph, node->dominator, block);
    return found[before == node->dominator || next == NO_NODE ? node->dominator : before];
}

// By the slice's block, counted from 1: the blocks of the listing that run with it.
static IntList *listing_blocks(Arena *arena, const Workload *work) {
    IntList order = work->frequencies.graph.order;
    IntList *blocks = ARENA_ARRAY(arena, IntList, work->profile->blocks.count + 1);
    int *found = ARENA_ARRAY(arena, int, work->program->blocks.count);
    for (int i = 0; i < order.count; i++) {
        int block = order.items[i];
        found[block] = slice_block_of(work, found, block);
        if (work->frequencies.mean[block] > 0)
            ARRAY_PUSH(arena, &blocks[found[block]], block);
    }
    return blocks;
}

static bool matters(const Workload *work, const bool *is_traced, const double *frequencies) {
    double all = 0, missed = 0;
    for (int block = 0; block < work->program->blocks.count; block++) {
        double run = frequencies[block] * work->program->blocks.items[block].instruction_count;
        all += run;
        missed += is_traced[block] ? 0 : run;
    }
    return missed > NEGLIGIBLE_SHARE * all;
}

// Each stretch of blocks within one loop is run a few times over.
static void add_untraced(Arena *arena, const Workload *work, const bool *is_traced, Route *route) {
    const Frequencies *frequencies = &work->frequencies;
    const FlowGraph *graph = &frequencies->graph;
    for (int begin = 0, end = 0; begin < graph->order.count; begin = end) {
        int loop = graph->nodes[graph->order.items[begin]].loop;
        while (end < graph->order.count && graph->nodes[graph->order.items[end]].loop == loop)
            end++;
        double real_trips = loop == NO_LOOP ? 1 : fmax(1, frequencies->trips[loop]);
        int trips = (int)fmin(real_trips, UNTRACED_TRIPS);
        for (int trip = 0; trip < trips; trip++) {
            for (int position = begin; position < end; position++) {
                int block = graph->order.items[position];
                if (!is_traced[block] && frequencies->mean[block] > 0)
                    ARRAY_PUSH(arena, route, (BlockRun){block, real_trips / trips, NULL});
            }
        }
    }
}

Route *routes_of(Arena *arena, const Workload *work, const TypicalGroup *typical) {
    int waves = work->grid->group_waves;
    Route *routes = ARENA_ARRAY(arena, Route, waves);
    bool *is_traced = ARENA_ARRAY(arena, bool, work->program->blocks.count);
    const IntList *blocks = typical->waves ? listing_blocks(arena, work) : NULL;
    for (int wave = 0; blocks && wave < waves; wave++) {
        for (int i = 0; i < typical->waves[wave].steps.count; i++) {
            const TraceStep *step = &typical->waves[wave].steps.items[i];
            IntList run = blocks[step->ir_block];
            for (int k = 0; k < run.count; k++) {
                ARRAY_PUSH(arena, &routes[wave], (BlockRun){run.items[k], step->weight, step});
                is_traced[run.items[k]] = true;
            }
        }
    }
    if (matters(work, is_traced, work->frequencies.mean) ||
        matters(work, is_traced, work->frequencies.longest))
        for (int wave = 0; wave < waves; wave++)
            add_untraced(arena, work, is_traced, &routes[wave]);
    return routes;
}
