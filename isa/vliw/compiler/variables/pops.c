// A result of local memory is popped by a MOV, unless its one user can pop it a bundle sooner.
#include "isa/vliw/compiler/variables/variables.h"

enum { MAX_DISTANCE = 16 };

static bool is_defined_within(const OpGraph *graph, Word word, const OperationList *ops, int first,
                              int end) {
    for (int i = first; i < end; i++)
        if (ops->items[i] == graph->values.items[word_reads(word)].definition)
            return true;
    return false;
}

// The queue that holds a word, if nothing else reads it; else -1.
static int queue_of(const OpGraph *graph, const Operation *push, Word word) {
    int value = word_reads(word);
    if (!value || graph->values.items[value].uses != 1)
        return -1;
    return value == push->results[0] ? 0 : value == push->results[1] ? 1 : -1;
}

// It must be able to run right after the push and in the same clause, whatever that has locked.
static bool can_pop(const OpGraph *graph, const OperationList *ops, int push, int user) {
    const Operation *op = ops->items[user];
    if (!op_is_pure(op) || op_slot_count(op, graph->target) > 1 || op_flags(op) & OP_DOUBLE)
        return false;
    bool pops = false;
    for (int i = 0; i < op->word_count; i++) {
        bool is_queued = queue_of(graph, ops->items[push], op->words[i]) >= 0;
        pops |= is_queued;
        if (op->words[i].kind == WORD_UNIFORM ||
            (!is_queued && is_defined_within(graph, op->words[i], ops, push, user)))
            return false;
    }
    return pops;
}

static void pop_in(const OpGraph *graph, OperationList *ops, int push, int user) {
    Operation *op = ops->items[user];
    op->pushed_by = ops->items[push];
    for (int i = 0; i < op->word_count; i++) {
        int queue = queue_of(graph, op->pushed_by, op->words[i]);
        if (queue < 0)
            continue;
        op->words[i].kind = WORD_QUEUE;
        op->words[i].id = (uint32_t)queue;
        op->pushed_by->results[queue] = 0;
    }
    memmove(&ops->items[push + 2], &ops->items[push + 1],
            sizeof(Operation *) * (size_t)(user - push - 1));
    ops->items[push + 1] = op;
}

void variables_pop_in_place(OpGraph *graph) {
    for (int b = 0; b < graph->blocks.count; b++) {
        OperationList *ops = &graph->blocks.items[b].ops;
        for (int push = 0; push < ops->count; push++) {
            if (!(op_flags(ops->items[push]) & OP_RETURNS))
                continue;
            for (int user = push + 1; user < min_int(ops->count, push + MAX_DISTANCE); user++)
                if (can_pop(graph, ops, push, user)) {
                    pop_in(graph, ops, push, user);
                    break;
                }
        }
    }
}
