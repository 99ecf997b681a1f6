#include "isa/vliw/compiler/graph/ranges.h"

#include "isa/vliw/compiler/graph/flow.h"

RangeWalk ranges_start(Arena *arena, const Graph *graph) {
    return (RangeWalk){.arena = arena,
                       .of_value = ARENA_ARRAY(arena, Ranges, graph->values.count),
                       .live = ARENA_ARRAY(arena, bool, graph->values.count)};
}

// The range runs from the block's start until a definition shortens it.
static void open_range(RangeWalk *walk, int value, int last) {
    if (!value || walk->live[value])
        return;
    walk->live[value] = true;
    ARRAY_PUSH(walk->arena, &walk->touched, value);
    Ranges *ranges = &walk->of_value[value];
    if (ranges->count && ARRAY_LAST(ranges).first == last + 1)
        ARRAY_LAST(ranges).first = walk->block_start;
    else
        ARRAY_PUSH(walk->arena, ranges, (Range){walk->block_start, last});
}

void ranges_enter_block(RangeWalk *walk, const BasicBlock *block, int first_step, int end_step) {
    while (walk->touched.count)
        walk->live[walk->touched.items[--walk->touched.count]] = false;
    walk->block_start = 2 * first_step;
    for (int i = 0; i < block->live_out.count; i++)
        open_range(walk, block->live_out.items[i], 2 * end_step - 1);
}

bool ranges_define(RangeWalk *walk, int value, int step) {
    if (!walk->live[value])
        return false;
    walk->live[value] = false;
    ARRAY_LAST(&walk->of_value[value]).first = 2 * step + 1;
    return true;
}

void ranges_read(RangeWalk *walk, int value, int step) {
    open_range(walk, value, 2 * step);
}

bool ranges_overlap(const Ranges *a, const Ranges *b) {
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

Ranges ranges_union(Arena *arena, const Ranges *a, const Ranges *b) {
    Ranges both = {0};
    for (int i = 0, j = 0; i < a->count || j < b->count;) {
        bool from_a = j == b->count || (i < a->count && a->items[i].last > b->items[j].last);
        Range next = from_a ? a->items[i++] : b->items[j++];
        if (both.count && ARRAY_LAST(&both).first <= next.last + 1)
            ARRAY_LAST(&both).first = min_int(ARRAY_LAST(&both).first, next.first);
        else
            ARRAY_PUSH(arena, &both, next);
    }
    return both;
}

static void walk_op(RangeWalk *walk, const Op *op, int step) {
    for (int i = 0; i < 4; i++)
        ranges_define(walk, op->results[i], step);
    for (int i = 0; i < op->word_count && op->kind != KIND_PHI; i++)
        ranges_read(walk, word_reads(op->words[i]), step);
}

Ranges *ranges_in_list_order(Arena *arena, Graph *graph, int **first_steps) {
    flow_find_live_values(graph);
    int *first = ARENA_ARRAY(arena, int, graph->blocks.count + 1);
    for (int b = 0; b < graph->blocks.count; b++)
        first[b + 1] = first[b] + graph->blocks.items[b].ops.count + 2;
    RangeWalk walk = ranges_start(arena, graph);
    for (int b = graph->blocks.count - 1; b >= 0; b--) {
        const BasicBlock *block = &graph->blocks.items[b];
        ranges_enter_block(&walk, block, first[b], first[b + 1]);
        if (block->branch)
            walk_op(&walk, block->branch, first[b + 1] - 1);
        for (int i = block->ops.count - 1; i >= 0; i--) {
            const Op *op = block->ops.items[i];
            bool at_start = op->kind == KIND_PHI || op->kind == KIND_INPUT;
            walk_op(&walk, op, at_start ? first[b] : first[b] + 1 + i);
        }
    }
    *first_steps = first;
    return walk.of_value;
}
