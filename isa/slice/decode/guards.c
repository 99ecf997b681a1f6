// Numbers the branches as the source has them, and finds the one that guards each block.
#include "isa/slice/decode/paths.h"

static int add_branch(SliceDecoder *decoder, Location location, int outer) {
    ARRAY_PUSH(decoder->arena, &decoder->slice->branches, (SliceBranch){location, outer});
    return decoder->slice->branches.count - 1;
}

static void find_entry_side(SliceDecoder *decoder, int index) {
    SliceBlock *block = &decoder->slice->blocks[index];
    for (int side = 0; side < 2; side++) {
        ForcedPath path = follow_side(decoder, index, side);
        int end = path.blocks[path.length - 1], loop = decoder->slice->graph.nodes[end].loop;
        if (block->entry_side == NO_SIDE && flow_graph_is_header(&decoder->slice->graph, end) &&
            !flow_graph_loop_holds(&decoder->slice->graph, loop, index) &&
            !compare_lines(block->location, decoder->slice->loops[loop].location) &&
            decoder->slice->graph.nodes[path.blocks[1]].predecessors.count ==
                1 + (path.length == 2)) {
            block->entry_side = side;
            block->entered_loop = loop;
        }
    }
}

// Before an unrolled loop, the test for no trips at all is a branch further up.
static void find_distant_entry_side(SliceDecoder *decoder, int index) {
    const FlowGraph *graph = &decoder->slice->graph;
    SliceBlock *block = &decoder->slice->blocks[index];
    for (int loop = 0; loop < graph->loops.count && block->entry_side == NO_SIDE; loop++) {
        if (decoder->slice->loops[loop].unroll_factor == 1 ||
            decoder->slice->loops[loop].is_remainder ||
            compare_lines(block->location, decoder->slice->loops[loop].location))
            continue;
        int below = graph->loops.items[loop].header;
        while (below != NO_NODE && graph->nodes[below].dominator != index)
            below = graph->nodes[below].dominator;
        if (below != NO_NODE && graph->nodes[below].predecessors.count == 1) {
            block->entry_side = graph->nodes[index].successors.items[1] == below;
            block->entered_loop = loop;
        }
    }
}

static void number_branch(SliceDecoder *decoder, int index) {
    SliceBlock *block = &decoder->slice->blocks[index];
    const FlowNode *node = &decoder->slice->graph.nodes[index];
    if (block->exit_side != NO_SIDE)
        block->branch = decoder->slice->loops[node->loop].branch;
    else if (block->repeats && node->dominator != NO_NODE &&
             decoder->slice->blocks[node->dominator].branch != NO_BRANCH)
        block->branch = decoder->slice->blocks[node->dominator].branch;
    else
        block->branch = add_branch(decoder, block->location, decoder->slice->blocks[index].guard);
    if (block->exit_side == NO_SIDE) {
        find_entry_side(decoder, index);
        find_distant_entry_side(decoder, index);
    }
}

// The nearest branch that decides who gets to a block, or for a loop's header, into the loop.
static int find_guard(const SliceDecoder *decoder, int index) {
    const FlowGraph *graph = &decoder->slice->graph;
    const FlowNode *node = &graph->nodes[index];
    int above = node->dominator, ways_in = 0;
    if (above == NO_NODE)
        return NO_BRANCH;
    for (int k = 0; k < node->predecessors.count; k++)
        ways_in += flow_graph_leads_forward(graph, node->predecessors.items[k], index);
    int before = flow_graph_before_loops_left(graph, above, index);
    if (before == above && ways_in == 1 && decoder->slice->blocks[above].branch != NO_BRANCH)
        return decoder->slice->blocks[above].branch;
    if (before == above)
        return decoder->slice->blocks[above].guard;
    // After a loop come those who went into it.
    int loop = graph->nodes[above].loop;
    while (graph->nodes[graph->loops.items[loop].header].dominator != before)
        loop = graph->loops.items[loop].parent;
    return decoder->slice->branches.items[decoder->slice->loops[loop].branch].outer;
}

static void note_guard(SliceDecoder *decoder, int index) {
    int guard = find_guard(decoder, index);
    if (flow_graph_is_header(&decoder->slice->graph, index)) {
        int end = decoder->slice->loops[decoder->slice->graph.nodes[index].loop].branch;
        decoder->slice->branches.items[end].outer = guard;
        guard = end;
    }
    decoder->slice->blocks[index].guard = guard;
}

void find_guards(SliceDecoder *decoder) {
    const FlowGraph *graph = &decoder->slice->graph;
    for (int loop = 0; loop < graph->loops.count; loop++)
        decoder->slice->loops[loop].branch =
            add_branch(decoder, decoder->slice->loops[loop].location, NO_BRANCH);
    for (int position = 0; position < graph->order.count; position++) {
        int index = graph->order.items[position];
        note_guard(decoder, index);
        if (decoder->slice->blocks[index].condition != NO_SLOT)
            number_branch(decoder, index);
    }
}
