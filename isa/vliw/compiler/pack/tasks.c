#include "isa/vliw/compiler/pack/tasks.h"

#include <assert.h>

// So that the time stays in step with the block's length, a write that would be compared with more
// accesses than this is ordered against all of them, and stands for them from then on.
enum { MAX_COMPARED_ACCESSES = 128 };

typedef struct {
    Arena *arena;
    Tasks *tasks;
    int *latest_life;       // by value: 1 more than its life's index
    ARRAY(IntList) readers; // by life
    IntList reads, writes;  // the tasks that touch memory
    int fence;
} Linker;

static void add_edge(Linker *linker, int from, int to, int delay) {
    // Backward edges arise only among a push and its pops, which keep their order anyway.
    if (from < 0 || from >= to)
        return;
    Task *source = &linker->tasks->tasks.items[from], *target = &linker->tasks->tasks.items[to];
    // A fetch or a write is no bundle, and shares none.
    delay = source->op->kind != KIND_ALU ? 0 : target->op->kind != KIND_ALU ? 1 : delay;
    if (source->successors.count && ARRAY_LAST(&source->successors).task == to) {
        ARRAY_LAST(&source->successors).delay |= delay;
        return;
    }
    ARRAY_PUSH(linker->arena, &source->successors, (Edge){to, delay});
    target->predecessor_count++;
}

static int new_life(Linker *linker, int value, int task) {
    ARRAY_PUSH(linker->arena, &linker->tasks->lives,
               (Life){.value = value, .task = task, .needs_gpr = task < 0});
    ARRAY_PUSH(linker->arena, &linker->readers, (IntList){0});
    linker->latest_life[value] = linker->tasks->lives.count;
    return linker->tasks->lives.count - 1;
}

static IntList *readers_of(const Linker *linker, int life) {
    assert(linker->readers.items && life < linker->readers.count);
    return &linker->readers.items[life];
}

static int current_life(Linker *linker, int value) {
    return linker->latest_life[value] ? linker->latest_life[value] - 1
                                      : new_life(linker, value, -1);
}

// A pop must be free to follow its push at once, so the push does its waiting for it.
static int waiter_for(const Linker *linker, int index) {
    const Task *tasks = linker->tasks->tasks.items;
    int waiter = index;
    while (tasks[index].op->pushed_by && tasks[waiter].op != tasks[index].op->pushed_by)
        waiter--;
    return waiter;
}

static void link_words(Linker *linker, int index) {
    int waiter = waiter_for(linker, index);
    Task *task = &linker->tasks->tasks.items[index];
    for (int i = 0; i < task->op->word_count; i++) {
        if (!word_reads(task->op->words[i]))
            continue;
        int life = current_life(linker, word_reads(task->op->words[i]));
        IntList *readers = readers_of(linker, life);
        if (readers->count && ARRAY_LAST(readers) == index)
            continue;
        ARRAY_PUSH(linker->arena, readers, index);
        ARRAY_PUSH(linker->arena, &task->reads, life);
        linker->tasks->lives.items[life].readers++;
        add_edge(linker, linker->tasks->lives.items[life].task, waiter, waiter == index);
    }
}

static void link_results(Linker *linker, int index) {
    Task *tasks = linker->tasks->tasks.items;
    const Op *op = tasks[index].op;
    int waiter = waiter_for(linker, index);
    add_edge(linker, waiter, index, 1);
    for (int r = 0; r < 4; r++) {
        int value = op->results[r], earlier = linker->latest_life[value] - 1;
        if (value && earlier >= 0) {
            add_edge(linker, linker->tasks->lives.items[earlier].task, waiter, 1);
            for (int i = 0; i < readers_of(linker, earlier)->count; i++)
                add_edge(linker, readers_of(linker, earlier)->items[i], waiter, 0);
        }
        tasks[index].writes[r] = value ? new_life(linker, value, index) : -1;
    }
}

static bool may_overlap(const Memory *a, const Memory *b) {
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

static void order_after(Linker *linker, const IntList *earlier, int index, bool all) {
    Task *tasks = linker->tasks->tasks.items;
    for (int i = 0; i < earlier->count; i++) {
        const Op *other = tasks[earlier->items[i]].op;
        if (all || may_overlap(&other->memory, &tasks[index].op->memory)) {
            add_edge(linker, earlier->items[i], index, other->kind == KIND_ALU);
            tasks[index].follows_a_write |= other->kind == KIND_WRITE;
        }
    }
}

static void link_memory(Linker *linker, int index) {
    Task *tasks = linker->tasks->tasks.items;
    const Memory *memory = &tasks[index].op->memory;
    if (!memory->spaces)
        return;
    bool writes = memory->writes || memory->ordered;
    bool is_fence = writes && linker->reads.count + linker->writes.count > MAX_COMPARED_ACCESSES;
    add_edge(linker, linker->fence, index, 1);
    tasks[index].follows_a_write = linker->fence >= 0;
    order_after(linker, &linker->writes, index, is_fence);
    if (writes)
        order_after(linker, &linker->reads, index, is_fence);
    if (is_fence) {
        linker->fence = index;
        linker->reads.count = linker->writes.count = 0;
    } else {
        ARRAY_PUSH(linker->arena, writes ? &linker->writes : &linker->reads, index);
    }
}

static void add_task(Linker *linker, const Graph *graph, Op *op) {
    Task task = {.op = op, .stage = NO_STAGE};
    if (op->kind == KIND_ALU) {
        task.slots = vliw_op_slots(op->opcode, graph->target);
        task.slot_count = op_slot_count(op, graph->target);
    }
    linker->tasks->slot_count += task.slot_count;
    ARRAY_PUSH(linker->arena, &linker->tasks->tasks, task);
    int index = linker->tasks->tasks.count - 1;
    link_words(linker, index);
    link_results(linker, index);
    link_memory(linker, index);
}

static void measure_paths(Tasks *all) {
    Task *tasks = all->tasks.items;
    for (int i = 0; i < all->tasks.count; i++)
        for (int n = 0; n < tasks[i].successors.count; n++) {
            Edge edge = tasks[i].successors.items[n];
            Task *next = &tasks[edge.task];
            next->depth = max_int(next->depth, tasks[i].depth + edge.delay);
            next->level = max_int(next->level, tasks[i].level + (tasks[i].op->kind == KIND_FETCH));
        }
    for (int i = all->tasks.count - 1; i >= 0; i--) {
        Task *task = &tasks[i];
        task->height = task->op->kind == KIND_ALU;
        task->stage = task->op->kind == KIND_FETCH ? task->level : NO_STAGE;
        for (int n = 0; n < task->successors.count; n++) {
            Edge edge = task->successors.items[n];
            task->height = max_int(task->height, tasks[edge.task].height + edge.delay);
            task->stage = min_int(task->stage, tasks[edge.task].stage);
        }
    }
}

static void find_long_lives(const Linker *linker) {
    const Task *tasks = linker->tasks->tasks.items;
    for (int i = 0; i < linker->tasks->lives.count; i++) {
        Life *life = &linker->tasks->lives.items[i];
        life->needs_gpr |= life->leaves_block || tasks[max_int(life->task, 0)].op->kind != KIND_ALU;
        for (int n = 0; n < life->readers && !life->needs_gpr; n++) {
            const Task *reader = &tasks[readers_of(linker, i)->items[n]];
            life->needs_gpr =
                reader->op->kind != KIND_ALU || reader->level > tasks[life->task].stage;
        }
    }
}

Tasks tasks_of_block(Arena *arena, const Graph *graph, int block, int *latest_life) {
    const BasicBlock *source = &graph->blocks.items[block];
    Tasks tasks = {0};
    Linker linker = {.arena = arena, .tasks = &tasks, .latest_life = latest_life, .fence = -1};
    for (int i = 0; i < source->ops.count; i++)
        if (source->ops.items[i]->kind != KIND_INPUT &&
            source->ops.items[i]->kind != KIND_UNDEFINED)
            add_task(&linker, graph, source->ops.items[i]);
    if (source->branch) {
        // The new mask holds from the next clause on, so the predicate is in the last bundle.
        add_task(&linker, graph, source->branch);
        for (int i = 0; i < tasks.tasks.count - 1; i++)
            if (!tasks.tasks.items[i].successors.count)
                add_edge(&linker, i, tasks.tasks.count - 1, 0);
    }
    if (!tasks.tasks.count)
        return tasks;
    for (int i = 0; i < source->live_out.count; i++) {
        int life = current_life(&linker, source->live_out.items[i]);
        tasks.lives.items[life].leaves_block = true;
    }
    measure_paths(&tasks);
    find_long_lives(&linker);
    for (int i = 0; i < tasks.lives.count; i++)
        latest_life[tasks.lives.items[i].value] = 0;
    return tasks;
}

static int longest_chain(const Tasks *tasks) {
    int longest = 0;
    for (int i = 0; i < tasks->tasks.count; i++)
        longest = max_int(longest, tasks->tasks.items[i].height);
    return longest;
}

int tasks_lower_bound(const Tasks *tasks, const Target *target, VliwBoundKind *kind) {
    int bounds[BOUND_COUNT] = {[BOUND_CHAIN] = longest_chain(tasks)}, vector_slots = 0, alone = 0;
    for (int i = 0; i < tasks->tasks.count; i++) {
        const Task *task = &tasks->tasks.items[i];
        unsigned flags = op_flags(task->op);
        alone += (flags & OP_ALONE) != 0;
        bounds[BOUND_T_SLOT] += task->slots == SLOTS_T;
        bounds[BOUND_EXCLUSIVE] += (flags & (OP_LDS | OP_PREDICATE | OP_KILL | OP_ALONE)) != 0;
        if (task->slots != SLOTS_ANY && task->slots != SLOTS_T)
            vector_slots += task->slot_count;
    }
    int width = vliw_width(target);
    bounds[BOUND_SLOTS] = alone + max_int((int)divide_up(tasks->slot_count - alone, width),
                                          (int)divide_up(vector_slots - alone, 4));
    *kind = BOUND_CHAIN;
    for (int i = 0; i < BOUND_COUNT; i++)
        if (bounds[i] > bounds[*kind])
            *kind = (VliwBoundKind)i;
    return bounds[*kind];
}

void tasks_describe(const Tasks *tasks, VliwOpReasons *reasons) {
    int longest = longest_chain(tasks);
    for (int i = 0; i < tasks->tasks.count; i++) {
        const Task *task = &tasks->tasks.items[i];
        VliwOpReasons *described = &reasons[task->op->id];
        *described = (VliwOpReasons){task->op->id, {0}, task->depth + task->height == longest};
        int count = 0;
        if (task->op->pushed_by)
            described->inputs[count++] = task->op->pushed_by->id;
        for (int n = 0; n < task->reads.count && count < COUNT_OF(described->inputs); n++) {
            int source = tasks->lives.items[task->reads.items[n]].task;
            if (source >= 0 && tasks->tasks.items[source].op->kind == KIND_ALU)
                described->inputs[count++] = tasks->tasks.items[source].op->id;
        }
    }
}
