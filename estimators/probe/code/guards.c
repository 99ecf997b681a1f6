// Numbers the branches as the source has them, and finds the one that guards each block.
#include "estimators/probe/code/paths.h"

static int add_branch(Code *code, Location location, int outer) {
    ARRAY_PUSH(code->probe->arena, &code->probe->branches,
               (ProbedBranch){.facts.location = location, .outer = outer});
    return code->probe->branches.count - 1;
}

static void find_entry_side(Code *code, int index) {
    CodeBlock *block = &code->blocks[index];
    for (int side = 0; side < 2; side++) {
        Path path = follow_side(code, index, side);
        int end = path.blocks[path.length - 1], loop = code->graph.nodes[end].loop;
        if (block->entry_side == NO_SIDE && graph_is_header(&code->graph, end) &&
            !graph_loop_holds(&code->graph, loop, index) &&
            !compare_lines(block->location, code->probe->loops.items[loop].facts.location) &&
            code->graph.nodes[path.blocks[1]].predecessors.count == 1 + (path.length == 2)) {
            block->entry_side = side;
            block->entered_loop = loop;
        }
    }
}

// Before an unrolled loop, the test for no trips at all is a branch further up.
static void find_distant_entry_side(Code *code, int index) {
    const Graph *graph = &code->graph;
    CodeBlock *block = &code->blocks[index];
    for (int loop = 0; loop < graph->loops.count && block->entry_side == NO_SIDE; loop++) {
        if (code->loops[loop].unrolling.factor == 1 || code->loops[loop].unrolling.is_rest ||
            compare_lines(block->location, code->probe->loops.items[loop].facts.location))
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

static void number_branch(Code *code, int index) {
    CodeBlock *block = &code->blocks[index];
    const GraphNode *node = &code->graph.nodes[index];
    if (block->exit_side != NO_SIDE)
        block->branch = code->loops[node->loop].branch;
    else if (block->repeats && node->dominator != NO_NODE &&
             code->blocks[node->dominator].branch != NO_BRANCH)
        block->branch = code->blocks[node->dominator].branch;
    else
        block->branch = add_branch(code, block->location, code->probe->blocks.items[index].guard);
    if (block->exit_side == NO_SIDE) {
        find_entry_side(code, index);
        find_distant_entry_side(code, index);
    }
}

// The nearest branch that decides who gets to a block, or for a loop's header, into the loop.
static int find_guard(const Code *code, int index) {
    const Graph *graph = &code->graph;
    const GraphNode *node = &graph->nodes[index];
    int above = node->dominator, ways_in = 0;
    if (above == NO_NODE)
        return NO_BRANCH;
    for (int k = 0; k < node->predecessors.count; k++)
        ways_in += graph_leads_forward(graph, node->predecessors.items[k], index);
    int before = graph_before_loops_left(graph, above, index);
    if (before == above && ways_in == 1 && code->blocks[above].branch != NO_BRANCH)
        return code->blocks[above].branch;
    if (before == above)
        return code->probe->blocks.items[above].guard;
    // After a loop come those who went into it.
    int loop = graph->nodes[above].loop;
    while (graph->nodes[graph->loops.items[loop].header].dominator != before)
        loop = graph->loops.items[loop].parent;
    return code->probe->branches.items[code->loops[loop].branch].outer;
}

static void note_guard(Code *code, int index) {
    int guard = find_guard(code, index);
    if (graph_is_header(&code->graph, index)) {
        int end = code->loops[code->graph.nodes[index].loop].branch;
        code->probe->branches.items[end].outer = guard;
        guard = end;
    }
    code->probe->blocks.items[index].guard = guard;
}

void code_find_guards(Code *code) {
    const Graph *graph = &code->graph;
    for (int loop = 0; loop < graph->loops.count; loop++)
        code->loops[loop].branch =
            add_branch(code, code->probe->loops.items[loop].facts.location, NO_BRANCH);
    for (int position = 0; position < graph->order.count; position++) {
        int index = graph->order.items[position];
        note_guard(code, index);
        if (code->blocks[index].condition != NO_SLOT)
            number_branch(code, index);
    }
}
