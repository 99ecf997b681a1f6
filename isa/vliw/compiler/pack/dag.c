#include "isa/vliw/compiler/pack/dag.h"

#include <assert.h>

// So that the time stays in step with the block's length, a write that would be compared with more
// accesses than this is ordered against all of them, and stands for them from then on.
enum { MAX_COMPARED_ACCESSES = 128 };

typedef struct {
    Arena *arena;
    SchedulingDag *dag;
    int *latest_range;      // by value: 1 more than its live range's index
    ARRAY(IntList) readers; // by live range
    IntList reads, writes;  // the nodes that touch memory
    int fence;
} DagBuilder;

static void add_edge(DagBuilder *builder, int from, int to, int delay) {
    // Backward edges arise only among a push and its pops, which keep their order anyway.
    if (from < 0 || from >= to)
        return;
    DagNode *source = &builder->dag->nodes.items[from], *target = &builder->dag->nodes.items[to];
    // A fetch or a write is no bundle, and shares none.
    delay = source->op->kind != KIND_ALU ? 0 : target->op->kind != KIND_ALU ? 1 : delay;
    if (source->successors.count && ARRAY_LAST(&source->successors).node == to) {
        ARRAY_LAST(&source->successors).delay |= delay;
        return;
    }
    ARRAY_PUSH(builder->arena, &source->successors, (DagEdge){to, delay});
    target->predecessor_count++;
}

static int new_range(DagBuilder *builder, int value, int node) {
    ARRAY_PUSH(builder->arena, &builder->dag->live_ranges,
               (LiveRange){.value = value, .node = node, .needs_gpr = node < 0});
    ARRAY_PUSH(builder->arena, &builder->readers, (IntList){0});
    builder->latest_range[value] = builder->dag->live_ranges.count;
    return builder->dag->live_ranges.count - 1;
}

static IntList *readers_of(const DagBuilder *builder, int range) {
    assert(builder->readers.items && range < builder->readers.count);
    return &builder->readers.items[range];
}

static int current_range(DagBuilder *builder, int value) {
    return builder->latest_range[value] ? builder->latest_range[value] - 1
                                        : new_range(builder, value, -1);
}

// A pop must be free to follow its push at once, so the push does its waiting for it.
static int waiter_for(const DagBuilder *builder, int index) {
    const DagNode *nodes = builder->dag->nodes.items;
    int waiter = index;
    while (nodes[index].op->pushed_by && nodes[waiter].op != nodes[index].op->pushed_by)
        waiter--;
    return waiter;
}

static void link_words(DagBuilder *builder, int index) {
    int waiter = waiter_for(builder, index);
    DagNode *node = &builder->dag->nodes.items[index];
    for (int i = 0; i < node->op->word_count; i++) {
        if (!word_reads(node->op->words[i]))
            continue;
        int range = current_range(builder, word_reads(node->op->words[i]));
        IntList *readers = readers_of(builder, range);
        if (readers->count && ARRAY_LAST(readers) == index)
            continue;
        ARRAY_PUSH(builder->arena, readers, index);
        ARRAY_PUSH(builder->arena, &node->reads, range);
        builder->dag->live_ranges.items[range].readers++;
        add_edge(builder, builder->dag->live_ranges.items[range].node, waiter, waiter == index);
    }
}

static void link_results(DagBuilder *builder, int index) {
    DagNode *nodes = builder->dag->nodes.items;
    const Operation *op = nodes[index].op;
    int waiter = waiter_for(builder, index);
    add_edge(builder, waiter, index, 1);
    for (int r = 0; r < 4; r++) {
        int value = op->results[r], earlier = builder->latest_range[value] - 1;
        if (value && earlier >= 0) {
            add_edge(builder, builder->dag->live_ranges.items[earlier].node, waiter, 1);
            for (int i = 0; i < readers_of(builder, earlier)->count; i++)
                add_edge(builder, readers_of(builder, earlier)->items[i], waiter, 0);
        }
        nodes[index].writes[r] = value ? new_range(builder, value, index) : -1;
    }
}

static bool may_overlap(const MemoryEffect *a, const MemoryEffect *b) {
    if (!(a->spaces & b->spaces))
        return false;
    if (a->epoch != b->epoch && a->spaces != MEMORY_SCRATCH)
        return true;
    if (a->object && b->object && a->object != b->object)
        return false;
    if (a->ordered || b->ordered || !a->bytes || !b->bytes || !word_equal(a->base, b->base))
        return true;
    return (int64_t)a->offset + a->bytes > b->offset && (int64_t)b->offset + b->bytes > a->offset;
}

static void order_after(DagBuilder *builder, const IntList *earlier, int index, bool all) {
    DagNode *nodes = builder->dag->nodes.items;
    for (int i = 0; i < earlier->count; i++) {
        const Operation *other = nodes[earlier->items[i]].op;
        if (all || may_overlap(&other->memory, &nodes[index].op->memory)) {
            add_edge(builder, earlier->items[i], index, other->kind == KIND_ALU);
            nodes[index].follows_a_write |= other->kind == KIND_WRITE;
        }
    }
}

static void link_memory(DagBuilder *builder, int index) {
    DagNode *nodes = builder->dag->nodes.items;
    const MemoryEffect *memory = &nodes[index].op->memory;
    if (!memory->spaces)
        return;
    bool writes = memory->writes || memory->ordered;
    bool is_fence = writes && builder->reads.count + builder->writes.count > MAX_COMPARED_ACCESSES;
    add_edge(builder, builder->fence, index, 1);
    nodes[index].follows_a_write = builder->fence >= 0;
    order_after(builder, &builder->writes, index, is_fence);
    if (writes)
        order_after(builder, &builder->reads, index, is_fence);
    if (is_fence) {
        builder->fence = index;
        builder->reads.count = builder->writes.count = 0;
    } else {
        ARRAY_PUSH(builder->arena, writes ? &builder->writes : &builder->reads, index);
    }
}

static void add_node(DagBuilder *builder, const OpGraph *graph, Operation *op) {
    DagNode node = {.op = op, .stage = NO_STAGE};
    if (op->kind == KIND_ALU) {
        node.slots = vliw_op_slots(op->opcode, graph->target);
        node.slot_count = op_slot_count(op, graph->target);
    }
    builder->dag->slot_count += node.slot_count;
    ARRAY_PUSH(builder->arena, &builder->dag->nodes, node);
    int index = builder->dag->nodes.count - 1;
    link_words(builder, index);
    link_results(builder, index);
    link_memory(builder, index);
}

static void measure_paths(SchedulingDag *dag) {
    DagNode *nodes = dag->nodes.items;
    for (int i = 0; i < dag->nodes.count; i++)
        for (int n = 0; n < nodes[i].successors.count; n++) {
            DagEdge edge = nodes[i].successors.items[n];
            DagNode *next = &nodes[edge.node];
            next->depth = max_int(next->depth, nodes[i].depth + edge.delay);
            next->level = max_int(next->level, nodes[i].level + (nodes[i].op->kind == KIND_FETCH));
        }
    for (int i = dag->nodes.count - 1; i >= 0; i--) {
        DagNode *node = &nodes[i];
        node->height = node->op->kind == KIND_ALU;
        node->stage = node->op->kind == KIND_FETCH ? node->level : NO_STAGE;
        for (int n = 0; n < node->successors.count; n++) {
            DagEdge edge = node->successors.items[n];
            node->height = max_int(node->height, nodes[edge.node].height + edge.delay);
            node->stage = min_int(node->stage, nodes[edge.node].stage);
        }
    }
}

static void find_long_ranges(const DagBuilder *builder) {
    const DagNode *nodes = builder->dag->nodes.items;
    for (int i = 0; i < builder->dag->live_ranges.count; i++) {
        LiveRange *range = &builder->dag->live_ranges.items[i];
        range->needs_gpr |=
            range->leaves_block || nodes[max_int(range->node, 0)].op->kind != KIND_ALU;
        for (int n = 0; n < range->readers && !range->needs_gpr; n++) {
            const DagNode *reader = &nodes[readers_of(builder, i)->items[n]];
            range->needs_gpr =
                reader->op->kind != KIND_ALU || reader->level > nodes[range->node].stage;
        }
    }
}

SchedulingDag dag_of_block(Arena *arena, const OpGraph *graph, int block, int *latest_range) {
    const BasicBlock *source = &graph->blocks.items[block];
    SchedulingDag dag = {0};
    DagBuilder builder = {.arena = arena, .dag = &dag, .latest_range = latest_range, .fence = -1};
    for (int i = 0; i < source->ops.count; i++)
        if (source->ops.items[i]->kind != KIND_INPUT &&
            source->ops.items[i]->kind != KIND_UNDEFINED)
            add_node(&builder, graph, source->ops.items[i]);
    if (source->branch) {
        // The new mask holds from the next clause on, so the predicate is in the last bundle.
        add_node(&builder, graph, source->branch);
        for (int i = 0; i < dag.nodes.count - 1; i++)
            if (!dag.nodes.items[i].successors.count)
                add_edge(&builder, i, dag.nodes.count - 1, 0);
    }
    if (!dag.nodes.count)
        return dag;
    for (int i = 0; i < source->live_out.count; i++) {
        int range = current_range(&builder, source->live_out.items[i]);
        dag.live_ranges.items[range].leaves_block = true;
    }
    measure_paths(&dag);
    find_long_ranges(&builder);
    for (int i = 0; i < dag.live_ranges.count; i++)
        latest_range[dag.live_ranges.items[i].value] = 0;
    return dag;
}

static int longest_chain(const SchedulingDag *dag) {
    int longest = 0;
    for (int i = 0; i < dag->nodes.count; i++)
        longest = max_int(longest, dag->nodes.items[i].height);
    return longest;
}

int dag_lower_bound(const SchedulingDag *dag, const Target *target, VliwBoundKind *kind) {
    int bounds[BOUND_COUNT] = {[BOUND_CHAIN] = longest_chain(dag)}, vector_slots = 0, alone = 0;
    for (int i = 0; i < dag->nodes.count; i++) {
        const DagNode *node = &dag->nodes.items[i];
        unsigned flags = op_flags(node->op);
        alone += (flags & OP_ALONE) != 0;
        bounds[BOUND_T_SLOT] += node->slots == SLOTS_T;
        bounds[BOUND_EXCLUSIVE] += (flags & (OP_LDS | OP_PREDICATE | OP_KILL | OP_ALONE)) != 0;
        if (node->slots != SLOTS_ANY && node->slots != SLOTS_T)
            vector_slots += node->slot_count;
    }
    int width = vliw_width(target);
    bounds[BOUND_SLOTS] = alone + max_int((int)divide_up(dag->slot_count - alone, width),
                                          (int)divide_up(vector_slots - alone, 4));
    *kind = BOUND_CHAIN;
    for (int i = 0; i < BOUND_COUNT; i++)
        if (bounds[i] > bounds[*kind])
            *kind = (VliwBoundKind)i;
    return bounds[*kind];
}

void dag_describe(const SchedulingDag *dag, VliwOpReasons *reasons) {
    int longest = longest_chain(dag);
    for (int i = 0; i < dag->nodes.count; i++) {
        const DagNode *node = &dag->nodes.items[i];
        VliwOpReasons *described = &reasons[node->op->id];
        *described = (VliwOpReasons){node->op->id, {0}, node->depth + node->height == longest};
        int count = 0;
        if (node->op->pushed_by)
            described->inputs[count++] = node->op->pushed_by->id;
        for (int n = 0; n < node->reads.count && count < COUNT_OF(described->inputs); n++) {
            int source = dag->live_ranges.items[node->reads.items[n]].node;
            if (source >= 0 && dag->nodes.items[source].op->kind == KIND_ALU)
                described->inputs[count++] = dag->nodes.items[source].op->id;
        }
    }
}
