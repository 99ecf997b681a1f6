// Only reads from one base are paired: they have one pattern of banks, and the second's address
// can be had as early as the first's.
#include "isa/vliw/compiler/improve/improve.h"

// Further apart, the second result would hold a register for too long.
enum { MAX_DISTANCE = 48 };

static bool is_single_read(const Operation *op) {
    return op_is(op, VLIW_LDS_READ_RET) && !op->memory.ordered;
}

static int find_partner(const OperationList *ops, int first) {
    const MemoryEffect *memory = &ops->items[first]->memory;
    for (int i = first + 1; i < min_int(ops->count, first + MAX_DISTANCE); i++) {
        const Operation *op = ops->items[i];
        if (op && op->memory.spaces & MEMORY_LOCAL) {
            if (op->memory.writes || op->memory.ordered || op->memory.epoch != memory->epoch)
                break;
            if (is_single_read(op) && word_equal(op->memory.base, memory->base) &&
                op->memory.object == memory->object)
                return i;
        }
    }
    return -1;
}

static void pair(OpGraph *graph, Operation *first, const Operation *second) {
    int end = max_int(first->memory.offset, second->memory.offset) + 4;
    first->memory.offset = min_int(first->memory.offset, second->memory.offset);
    first->memory.bytes = end - first->memory.offset;
    first->opcode = VLIW_LDS_READ2_RET;
    first->words[1] = second->words[0];
    first->word_count = 2;
    first->results[1] = second->results[0];
    graph->values.items[first->results[1]].definition = first;
}

void improve_lds_reads(OpGraph *graph) {
    for (int b = 0; b < graph->blocks.count; b++) {
        OperationList *ops = &graph->blocks.items[b].ops, paired = {0};
        for (int i = 0; i < ops->count; i++) {
            int partner = is_single_read(ops->items[i]) ? find_partner(ops, i) : -1;
            if (partner >= 0) {
                const Operation *second = ops->items[partner];
                const Operation *address =
                    graph->values.items[word_reads(second->words[0])].definition;
                for (int between = i + 1; between < partner && address; between++)
                    if (ops->items[between] == address) {
                        ARRAY_PUSH(graph->arena, &paired, ops->items[between]);
                        ops->items[between] = NULL;
                    }
                pair(graph, ops->items[i], second);
                ops->items[partner] = NULL;
            }
            if (ops->items[i])
                ARRAY_PUSH(graph->arena, &paired, ops->items[i]);
        }
        *ops = paired;
    }
}
