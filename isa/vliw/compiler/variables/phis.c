// Leaving SSA form.
#include "isa/vliw/compiler/variables/variables.h"

#include "isa/vliw/compiler/graph/intervals.h"

typedef struct {
    OpGraph *graph;
    LiveIntervals *intervals;
    Word *merged_into; // by value
} Merger;

static int leader(const Merger *merger, int value) {
    while (merger->merged_into[value].kind != WORD_NONE)
        value = (int)merger->merged_into[value].id;
    return value;
}

static void try_merge(Merger *merger, int first, int second) {
    ValueInfo *values = merger->graph->values.items;
    int a = leader(merger, first), b = leader(merger, second);
    if (a == b || (values[a].group && values[b].group) ||
        (values[a].channel != UNASSIGNED && values[b].channel != UNASSIGNED &&
         values[a].channel != values[b].channel) ||
        intervals_overlap(&merger->intervals[a], &merger->intervals[b]))
        return;
    int kept = values[b].group ? b : a, dropped = a + b - kept;
    if (values[kept].channel == UNASSIGNED)
        values[kept].channel = values[dropped].channel;
    merger->intervals[kept] =
        intervals_union(merger->graph->arena, &merger->intervals[a], &merger->intervals[b]);
    merger->merged_into[dropped] = word_value(kept);
}

static void merge_along_edge(Merger *merger, int from) {
    const OpGraph *graph = merger->graph;
    int to = graph->blocks.items[from].successors.items[0];
    int index = graph_predecessor_index(graph, to, from);
    const OperationList *ops = &graph->blocks.items[to].ops;
    for (int i = 0; i < ops->count; i++)
        if (ops->items[i]->kind == KIND_PHI && word_reads(ops->items[i]->words[index]))
            try_merge(merger, ops->items[i]->results[0], word_reads(ops->items[i]->words[index]));
}

// The edges that run most often choose first.
static void merge_values(OpGraph *graph) {
    int *first_steps, count = graph->values.count, deepest = 0;
    Merger merger = {graph, intervals_in_list_order(graph->arena, graph, &first_steps),
                     ARENA_ARRAY(graph->arena, Word, count)};
    for (int b = 0; b < graph->blocks.count; b++)
        deepest = max_int(deepest, graph->blocks.items[b].depth);
    for (int depth = deepest; depth >= 0; depth--)
        for (int b = graph->blocks.count - 1; b >= 0; b--)
            if (graph->blocks.items[b].depth == depth &&
                graph->blocks.items[b].successors.count == 1)
                merge_along_edge(&merger, b);
    graph_replace_values(graph, merger.merged_into, count);
    for (int b = 0; b < graph->blocks.count; b++)
        for (int i = 0; i < graph->blocks.items[b].ops.count; i++)
            for (int r = 0; r < 4; r++) {
                int *result = &graph->blocks.items[b].ops.items[i]->results[r];
                *result = leader(&merger, *result);
            }
}

static int find_reader(const OperationList *copies, int value) {
    for (int i = 0; i < copies->count; i++)
        if (word_reads(copies->items[i]->words[0]) == value)
            return i;
    return -1;
}

// Appends copies that are meant to happen at once. One goes when no other still reads its result;
// a cycle is broken with a temporary.
static void append_in_order(OpGraph *graph, OperationList *ops, OperationList copies) {
    while (copies.count) {
        int next = 0;
        while (next < copies.count && find_reader(&copies, copies.items[next]->results[0]) >= 0)
            next++;
        if (next == copies.count) {
            Operation *blocked = copies.items[0];
            Operation *saved = graph_new_copy(graph, 0, word_value(blocked->results[0]),
                                              blocked->block, blocked->location);
            ARRAY_PUSH(graph->arena, ops, saved);
            for (int reader; (reader = find_reader(&copies, blocked->results[0])) >= 0;)
                copies.items[reader]->words[0] = word_value(saved->results[0]);
            next = 0;
        }
        ARRAY_PUSH(graph->arena, ops, copies.items[next]);
        copies.items[next] = copies.items[--copies.count];
    }
}

static void copy_along_edge(OpGraph *graph, int to, int index) {
    int from = graph->blocks.items[to].predecessors.items[index];
    const OperationList *ops = &graph->blocks.items[to].ops;
    OperationList copies = {0};
    for (int i = 0; i < ops->count; i++) {
        const Operation *phi = ops->items[i];
        if (phi->kind != KIND_PHI || word_reads(phi->words[index]) == phi->results[0])
            continue;
        Operation *copy =
            graph_new_copy(graph, phi->results[0], phi->words[index], from, phi->location);
        if (phi->words[index].kind == WORD_NONE)
            copy->kind = KIND_UNDEFINED;
        ARRAY_PUSH(graph->arena, &copies, copy);
    }
    append_in_order(graph, &graph->blocks.items[from].ops, copies);
}

void variables_remove_phis(OpGraph *graph) {
    merge_values(graph);
    for (int b = 0; b < graph->blocks.count; b++) {
        BasicBlock *block = &graph->blocks.items[b];
        for (int i = 0; i < block->predecessors.count; i++)
            copy_along_edge(graph, b, i);
        int kept = 0;
        for (int i = 0; i < block->ops.count; i++)
            if (block->ops.items[i]->kind != KIND_PHI)
                block->ops.items[kept++] = block->ops.items[i];
        block->ops.count = kept;
    }
}
