#include "isa/vliw/compiler/graph/intervals.h"

#include "isa/vliw/compiler/graph/flow.h"

IntervalWalk intervals_start(Arena *arena, const OpGraph *graph) {
    return (IntervalWalk){.arena = arena,
                          .of_value = ARENA_ARRAY(arena, LiveIntervals, graph->values.count),
                          .live = ARENA_ARRAY(arena, bool, graph->values.count)};
}

// The interval runs from the block's start until a definition shortens it.
static void open_interval(IntervalWalk *walk, int value, int last) {
    if (!value || walk->live[value])
        return;
    walk->live[value] = true;
    ARRAY_PUSH(walk->arena, &walk->touched, value);
    LiveIntervals *intervals = &walk->of_value[value];
    if (intervals->count && ARRAY_LAST(intervals).first == last + 1)
        ARRAY_LAST(intervals).first = walk->block_start;
    else
        ARRAY_PUSH(walk->arena, intervals, (LiveInterval){walk->block_start, last});
}

void intervals_enter_block(IntervalWalk *walk, const BasicBlock *block, int first_step,
                           int end_step) {
    while (walk->touched.count)
        walk->live[walk->touched.items[--walk->touched.count]] = false;
    walk->block_start = 2 * first_step;
    for (int i = 0; i < block->live_out.count; i++)
        open_interval(walk, block->live_out.items[i], 2 * end_step - 1);
}

bool intervals_define(IntervalWalk *walk, int value, int step) {
    if (!walk->live[value])
        return false;
    walk->live[value] = false;
    ARRAY_LAST(&walk->of_value[value]).first = 2 * step + 1;
    return true;
}

void intervals_read(IntervalWalk *walk, int value, int step) {
    open_interval(walk, value, 2 * step);
}

bool intervals_overlap(const LiveIntervals *a, const LiveIntervals *b) {
    for (int i = 0, j = 0; i < a->count && j < b->count;) {
        if (a->items[i].first > b->items[j].last)
            i++;
        else if (b->items[j].first > a->items[i].last)
            j++;
        else
            return true;
    }
    return false;
}

LiveIntervals intervals_union(Arena *arena, const LiveIntervals *a, const LiveIntervals *b) {
    LiveIntervals both = {0};
    for (int i = 0, j = 0; i < a->count || j < b->count;) {
        bool from_a = j == b->count || (i < a->count && a->items[i].last > b->items[j].last);
        LiveInterval next = from_a ? a->items[i++] : b->items[j++];
        if (both.count && ARRAY_LAST(&both).first <= next.last + 1)
            ARRAY_LAST(&both).first = min_int(ARRAY_LAST(&both).first, next.first);
        else
            ARRAY_PUSH(arena, &both, next);
    }
    return both;
}

static void walk_op(IntervalWalk *walk, const Operation *op, int step) {
    for (int i = 0; i < 4; i++)
        intervals_define(walk, op->results[i], step);
    for (int i = 0; i < op->word_count && op->kind != KIND_PHI; i++)
        intervals_read(walk, word_reads(op->words[i]), step);
}

LiveIntervals *intervals_in_list_order(Arena *arena, OpGraph *graph, int **first_steps) {
    flow_find_liveness(graph);
    int *first = ARENA_ARRAY(arena, int, graph->blocks.count + 1);
    for (int b = 0; b < graph->blocks.count; b++)
        first[b + 1] = first[b] + graph->blocks.items[b].ops.count + 2;
    IntervalWalk walk = intervals_start(arena, graph);
    for (int b = graph->blocks.count - 1; b >= 0; b--) {
        const BasicBlock *block = &graph->blocks.items[b];
        intervals_enter_block(&walk, block, first[b], first[b + 1]);
        if (block->branch)
            walk_op(&walk, block->branch, first[b + 1] - 1);
        for (int i = block->ops.count - 1; i >= 0; i--) {
            const Operation *op = block->ops.items[i];
            bool at_start = op->kind == KIND_PHI || op->kind == KIND_INPUT;
            walk_op(&walk, op, at_start ? first[b] : first[b] + 1 + i);
        }
    }
    *first_steps = first;
    return walk.of_value;
}
