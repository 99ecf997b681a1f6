#include "isa/vliw/compiler/graph/graph.h"

OpGraph *graph_new(Arena *arena, const Target *target) {
    OpGraph *graph = ARENA_NEW(arena, OpGraph);
    graph->arena = arena;
    graph->target = target;
    // Number 0 of each means "none".
    graph_add_value(graph, NULL);
    ARRAY_PUSH(arena, &graph->groups, (RegisterGroup){.gpr = UNASSIGNED});
    return graph;
}

int graph_add_block(OpGraph *graph) {
    ARRAY_PUSH(graph->arena, &graph->blocks,
               (BasicBlock){.dominator = -1, .loop = -1, .outer_loop = -1});
    return graph->blocks.count - 1;
}

void graph_link_blocks(OpGraph *graph, int from, int to) {
    ARRAY_PUSH(graph->arena, &graph->blocks.items[from].successors, to);
    ARRAY_PUSH(graph->arena, &graph->blocks.items[to].predecessors, from);
}

int graph_add_value(OpGraph *graph, Operation *definition) {
    ARRAY_PUSH(graph->arena, &graph->values,
               (ValueInfo){.definition = definition, .sign_bits = 1, .channel = UNASSIGNED});
    return graph->values.count - 1;
}

Operation *graph_new_op(OpGraph *graph, OperationKind kind, int word_count, int block,
                        Location location) {
    Operation *op = ARENA_NEW(graph->arena, Operation);
    op->kind = kind;
    op->lanes = 1;
    op->words = ARENA_ARRAY(graph->arena, Word, max_int(word_count, 3));
    op->word_count = word_count;
    op->block = block;
    op->location = location;
    return op;
}

Operation *graph_new_alu(OpGraph *graph, VliwOpcode opcode, const Word *words, int block,
                         Location location) {
    Operation *op =
        graph_new_op(graph, KIND_ALU, vliw_op_info(opcode)->source_count, block, location);
    op->opcode = opcode;
    for (int i = 0; i < op->word_count; i++)
        op->words[i] = words[i];
    return op;
}

Operation *graph_new_copy(OpGraph *graph, int result, Word word, int block, Location location) {
    Operation *op = graph_new_alu(graph, VLIW_MOV, (Word[3]){word}, block, location);
    op->results[0] = result ? result : graph_add_value(graph, op);
    return op;
}

Operation *graph_defined_by(const OpGraph *graph, Word word, VliwOpcode opcode) {
    Operation *op = graph->values.items[word_reads(word)].definition;
    return word_is_plain(word) && op_is(op, opcode) && op_is_unmodified(op) ? op : NULL;
}

bool op_is_pure(const Operation *op) {
    return op->kind == KIND_ALU && !(op_flags(op) & (OP_LDS | OP_KILL | OP_PREDICATE | OP_ALONE)) &&
           !op->pushed_by;
}

bool op_is_copy(const Operation *op) {
    return op_is(op, VLIW_MOV) && op_is_unmodified(op) && word_is_plain(op->words[0]) &&
           !op->pushed_by;
}

bool op_computes_the_same(const Operation *a, const Operation *b) {
    if (a->opcode != b->opcode || a->clamp != b->clamp || a->scale != b->scale ||
        a->word_count != b->word_count)
        return false;
    for (int i = 0; i < a->word_count; i++)
        if (!word_equal(a->words[i], b->words[i]))
            return false;
    return true;
}

int op_slot_count(const Operation *op, const Target *target) {
    switch (vliw_op_slots(op->opcode, target)) {
    case SLOTS_PAIR:
        return 2;
    case SLOTS_THREE:
        return 3;
    case SLOTS_FOUR:
        return 4;
    default:
        return 1;
    }
}

int graph_predecessor_index(const OpGraph *graph, int block, int predecessor) {
    int index = 0;
    while (graph->blocks.items[block].predecessors.items[index] != predecessor)
        index++;
    return index;
}

static bool has_effect(const Operation *op) {
    return op->kind == KIND_WRITE || op->memory.writes || op->memory.ordered;
}

static void count_uses(OpGraph *graph, const Operation *op, IntList *newly_used) {
    for (int i = 0; op && i < op->word_count; i++) {
        int value = word_reads(op->words[i]);
        if (value && graph->values.items[value].uses++ == 0)
            ARRAY_PUSH(graph->arena, newly_used, value);
    }
}

static int used_results(const OpGraph *graph, const Operation *op) {
    int count = 0;
    for (int i = 0; i < 4; i++)
        count += op->results[i] && graph->values.items[op->results[i]].uses;
    return count;
}

static void mark_used(OpGraph *graph) {
    for (int i = 0; i < graph->values.count; i++)
        graph->values.items[i].uses = 0;
    IntList pending = {0};
    count_uses(graph, graph->kept, &pending);
    for (int b = 0; b < graph->blocks.count; b++) {
        const BasicBlock *block = &graph->blocks.items[b];
        count_uses(graph, block->branch, &pending);
        for (int i = 0; i < block->ops.count; i++) {
            Operation *op = block->ops.items[i];
            op->id = has_effect(op); // borrowed as the mark
            if (op->id)
                count_uses(graph, op, &pending);
        }
    }
    while (pending.count) {
        Operation *op = graph->values.items[pending.items[--pending.count]].definition;
        if (!op->id) {
            op->id = 1;
            count_uses(graph, op, &pending);
        }
    }
}

void graph_remove_dead(OpGraph *graph) {
    mark_used(graph);
    for (int b = 0; b < graph->blocks.count; b++) {
        OperationList *ops = &graph->blocks.items[b].ops;
        int kept = 0;
        for (int i = 0; i < ops->count; i++) {
            Operation *op = ops->items[i];
            if (!has_effect(op) && !used_results(graph, op))
                continue;
            // What an LDS operation pushes has to be popped, used or not.
            for (int r = 0; r < 4 && !(op_flags(op) & OP_LDS); r++)
                if (!graph->values.items[op->results[r]].uses)
                    op->results[r] = 0;
            ops->items[kept++] = op;
        }
        ops->count = kept;
    }
}

static void replace_words(Operation *op, const Word *replacements, int count) {
    for (int i = 0; op && i < op->word_count; i++) {
        Word *word = &op->words[i];
        while (word_reads(*word) && (int)word->id < count && replacements[word->id].kind) {
            word->kind = replacements[word->id].kind;
            word->id = replacements[word->id].id;
        }
    }
}

void graph_replace_values(OpGraph *graph, const Word *replacements, int count) {
    replace_words(graph->kept, replacements, count);
    for (int b = 0; b < graph->blocks.count; b++) {
        const BasicBlock *block = &graph->blocks.items[b];
        replace_words(block->branch, replacements, count);
        for (int i = 0; i < block->ops.count; i++)
            replace_words(block->ops.items[i], replacements, count);
    }
}
