#include "isa/vliw/compiler/graph/flow.h"

#include "isa/flow_graph.h"

bool flow_dominates(const OpGraph *graph, int dominator, int block) {
    while (block > dominator)
        block = graph->blocks.items[block].dominator;
    return block == dominator;
}

bool flow_loop_holds(const OpGraph *graph, int loop, int block) {
    int inner = graph->blocks.items[block].loop;
    while (inner > loop)
        inner = graph->blocks.items[inner].outer_loop;
    return inner == loop;
}

static int header_of(const FlowGraph *flow, int loop) {
    return loop == NO_LOOP ? -1 : flow->loops.items[loop].header;
}

void flow_analyse(OpGraph *graph) {
    FlowGraph flow = flow_graph_create(graph->arena, graph->blocks.count);
    BasicBlock *blocks = graph->blocks.items;
    for (int b = 0; b < graph->blocks.count; b++)
        for (int i = 0; i < blocks[b].successors.count; i++)
            flow_graph_add_edge(graph->arena, &flow, b, blocks[b].successors.items[i]);
    flow_graph_analyse(graph->arena, &flow);
    for (int b = 0; b < graph->blocks.count; b++) {
        int loop = flow.nodes[b].loop;
        blocks[b].dominator = flow.nodes[b].dominator;
        blocks[b].loop = header_of(&flow, loop);
        if (flow_graph_is_header(&flow, b))
            blocks[b].outer_loop = header_of(&flow, flow.loops.items[loop].parent);
        for (; loop != NO_LOOP; loop = flow.loops.items[loop].parent)
            blocks[b].depth++;
    }
}

// Where each value is defined, and where it is read without a definition in the block before it.
typedef struct {
    Arena *arena;
    IntList *defined_in, *read_in, *read_after;
} Occurrences;

static void note_block(Occurrences *found, IntList *blocks, int block) {
    if (!blocks->count || ARRAY_LAST(blocks) != block)
        ARRAY_PUSH(found->arena, blocks, block);
}

static void note_op(Occurrences *found, const OpGraph *graph, const Operation *op, int block) {
    for (int i = 0; i < op->word_count; i++) {
        int value = word_reads(op->words[i]);
        const IntList *defined = &found->defined_in[value];
        if (op->kind == KIND_PHI)
            note_block(found, &found->read_after[value],
                       graph->blocks.items[block].predecessors.items[i]);
        else if (!defined->count || ARRAY_LAST(defined) != block)
            note_block(found, &found->read_in[value], block);
    }
    for (int i = 0; i < 4; i++)
        note_block(found, &found->defined_in[op->results[i]], block);
}

static Occurrences find_occurrences(Arena *arena, const OpGraph *graph) {
    int count = graph->values.count;
    Occurrences found = {arena, ARENA_ARRAY(arena, IntList, count),
                         ARENA_ARRAY(arena, IntList, count), ARENA_ARRAY(arena, IntList, count)};
    for (int b = 0; b < graph->blocks.count; b++) {
        const BasicBlock *block = &graph->blocks.items[b];
        for (int i = 0; i < block->ops.count; i++)
            note_op(&found, graph, block->ops.items[i], b);
        if (block->branch)
            note_op(&found, graph, block->branch, b);
    }
    for (int i = 0; graph->kept && i < graph->kept->word_count; i++)
        note_block(&found, &found.read_after[word_reads(graph->kept->words[i])],
                   graph->blocks.count - 1);
    return found;
}

// Values are taken one at a time, so a list that has this one has it last.
static bool add_live(OpGraph *graph, IntList *live, int value) {
    if (live->count && ARRAY_LAST(live) == value)
        return false;
    ARRAY_PUSH(graph->arena, live, value);
    return true;
}

void flow_find_liveness(OpGraph *graph) {
    Arena *scratch = arena_create();
    BasicBlock *blocks = graph->blocks.items;
    for (int b = 0; b < graph->blocks.count; b++)
        blocks[b].live_in.count = blocks[b].live_out.count = 0;
    Occurrences found = find_occurrences(scratch, graph);
    int *defines = ARENA_ARRAY(scratch, int, graph->blocks.count);
    for (int value = 1; value < graph->values.count; value++) {
        for (int i = 0; i < found.defined_in[value].count; i++)
            defines[found.defined_in[value].items[i]] = value;
        IntList *entering = &found.read_in[value], *leaving = &found.read_after[value];
        while (entering->count || leaving->count) {
            if (leaving->count) {
                int b = leaving->items[--leaving->count];
                if (add_live(graph, &blocks[b].live_out, value) && defines[b] != value)
                    ARRAY_PUSH(scratch, entering, b);
                continue;
            }
            BasicBlock *block = &blocks[entering->items[--entering->count]];
            if (add_live(graph, &block->live_in, value))
                for (int i = 0; i < block->predecessors.count; i++)
                    ARRAY_PUSH(scratch, leaving, block->predecessors.items[i]);
        }
    }
    arena_destroy(scratch);
}
