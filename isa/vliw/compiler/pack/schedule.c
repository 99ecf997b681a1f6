// Operations are taken in order of the fetch clause that waits for them, then of the longest chain
// that does. A fetch clause starts as soon as nothing more can be done towards it, since what is
// left may still fill slots afterwards; stores wait until the ALU runs dry.
#include "isa/vliw/compiler/pack/schedule.h"

#include "isa/vliw/compiler/pack/bundle.h"

#include <assert.h>
#include <stdlib.h>

enum {
    MAX_TRIES_FOR_A_BUNDLE = 24,
    LARGEST_BUNDLE = VLIW_MAX_SLOTS + VLIW_MAX_LITERALS / 2, // in a clause's slots
    LAZY_MARGIN = 2,
    UNSCHEDULED = -1,
};

typedef struct {
    int stage, urgency, task;
} Priority;

typedef struct {
    Arena *arena;
    const Tasks *all;
    const Task *tasks;
    int count, width;
    Strategy strategy;
    bool record_why;
    Channels channels;
    Schedule schedule;

    int *waiting_for, *step_of, *rank, *tried_in; // by task
    int *readers_left;                            // by life
    Priority *ranking;
    uint64_t *ready; // ALU tasks, by rank
    IntList fetches, writes, pops;
    int oldest, admitted, held_back, slots_left;

    bool in_clause;
    int clause_slots;
    ConstantLines lines;
} Scheduler;

static int compare_priorities(const void *first, const void *second) {
    const Priority *a = first, *b = second;
    if (a->stage != b->stage)
        return a->stage < b->stage ? -1 : 1;
    return a->urgency != b->urgency ? b->urgency - a->urgency : a->task - b->task;
}

static void rank_tasks(Scheduler *scheduler) {
    uint32_t noise = scheduler->strategy.seed * 0x9E3779B9U;
    int spread = scheduler->strategy.seed ? 8 << scheduler->strategy.seed % 3 : 1;
    for (int i = 0; i < scheduler->count; i++) {
        const Task *task = &scheduler->tasks[i];
        noise = noise * 1664525 + 1013904223;
        // Among equals, what is harder to place goes first.
        int urgency = 8 * task->height + (task->slots != SLOTS_ANY) + 2 * (task->slots == SLOTS_T) +
                      min_int(task->successors.count, 3) + (int)(noise >> 16) % spread;
        scheduler->ranking[i] =
            task->op->pushed_by ? (Priority){-1, 0, i} : (Priority){task->stage, urgency, i};
    }
    qsort(scheduler->ranking, (size_t)scheduler->count, sizeof(Priority), compare_priorities);
    for (int i = 0; i < scheduler->count; i++)
        scheduler->rank[scheduler->ranking[i].task] = i;
}

static void make_ready(Scheduler *scheduler, int task) {
    OpKind kind = scheduler->tasks[task].op->kind;
    int rank = scheduler->rank[task];
    if (kind == KIND_ALU)
        scheduler->ready[rank / 64] |= (uint64_t)1 << rank % 64;
    else
        ARRAY_PUSH(scheduler->arena, kind == KIND_FETCH ? &scheduler->fetches : &scheduler->writes,
                   task);
    if (scheduler->tasks[task].op->pushed_by)
        ARRAY_PUSH(scheduler->arena, &scheduler->pops, task);
}

static void slide_window(Scheduler *scheduler) {
    while (scheduler->oldest < scheduler->count &&
           scheduler->step_of[scheduler->oldest] != UNSCHEDULED)
        scheduler->oldest++;
    // A pop is let in with its push.
    for (; scheduler->admitted < scheduler->count &&
           (scheduler->admitted - scheduler->oldest < scheduler->strategy.window ||
            scheduler->tasks[scheduler->admitted].op->pushed_by);
         scheduler->admitted++)
        if (!scheduler->waiting_for[scheduler->admitted]) {
            scheduler->held_back--;
            make_ready(scheduler, scheduler->admitted);
        }
}

// Returns whether any task became ready.
static bool release(Scheduler *scheduler, int task, int delay) {
    bool released = false;
    for (int i = 0; i < scheduler->tasks[task].successors.count; i++) {
        Edge edge = scheduler->tasks[task].successors.items[i];
        if (edge.delay != delay || --scheduler->waiting_for[edge.task])
            continue;
        released = true;
        if (edge.task < scheduler->admitted)
            make_ready(scheduler, edge.task);
        else
            scheduler->held_back++;
    }
    return released;
}

// The first ready ALU task from this rank on, or -1.
static int next_ready(const Scheduler *scheduler, int rank) {
    for (; rank < scheduler->count; rank = (rank | 63) + 1) {
        uint64_t bits = scheduler->ready[rank / 64] >> rank % 64;
        if (bits)
            return scheduler->ranking[rank + __builtin_ctzll(bits)].task;
    }
    return -1;
}

static void count_lives(Scheduler *scheduler, const Task *task) {
    for (int i = 0; i < task->reads.count; i++) {
        int life = task->reads.items[i];
        bool live =
            --scheduler->readers_left[life] || scheduler->all->lives.items[life].leaves_block;
        channels_count(&scheduler->channels, life, live);
    }
    for (int r = 0; r < 4; r++)
        if (task->writes[r] >= 0)
            channels_count(&scheduler->channels, task->writes[r], true);
}

static bool can_wait(const Scheduler *scheduler, const Task *task, const Task *most_urgent) {
    for (int i = 0; i < task->reads.count; i++) {
        int life = task->reads.items[i];
        if (scheduler->readers_left[life] == 1 && !scheduler->all->lives.items[life].leaves_block)
            return false;
    }
    if (task->writes[0] < 0 || task->op->pushed_by)
        return false;
    return task->stage > most_urgent->stage ||
           task->height + LAZY_MARGIN + scheduler->slots_left / scheduler->width <
               most_urgent->height;
}

// A result must be popped in its own clause, and the queues keep their order.
static VliwWhy refuse_push(const Scheduler *scheduler) {
    for (int i = 0; i < scheduler->pops.count; i++)
        if (scheduler->step_of[scheduler->pops.items[i]] == UNSCHEDULED)
            return WHY_EXCLUSIVE;
    return scheduler->clause_slots + 3 * LARGEST_BUNDLE > VLIW_ALU_CLAUSE_SLOTS ? WHY_CLAUSE_END
                                                                                : WHY_UNRECORDED;
}

static VliwWhy try_task(Scheduler *scheduler, Bundle *bundle, const Task *task) {
    if (scheduler->strategy.lazy && bundle->step.count && bundle->slot_count < scheduler->width &&
        !bundle->tasks[0]->op->pushed_by && can_wait(scheduler, task, bundle->tasks[0]))
        return WHY_REGISTER_PRESSURE;
    VliwWhy why = op_flags(task->op) & OP_RETURNS ? refuse_push(scheduler) : WHY_UNRECORDED;
    return why != WHY_UNRECORDED ? why : bundle_add(bundle, &scheduler->channels, task);
}

// Gives the reason that kept out the most urgent of the tasks that didn't fit.
static VliwWhy fill_bundle(Scheduler *scheduler, Bundle *bundle, VliwBundleReasons *reasons) {
    int number = scheduler->schedule.steps.count, tries = 0;
    VliwWhy first_refusal = WHY_UNRECORDED;
    for (int task = next_ready(scheduler, 0); task >= 0 && tries < MAX_TRIES_FOR_A_BUNDLE;) {
        int rank = scheduler->rank[task], resume = rank + 1;
        if (bundle->slot_count == scheduler->width && !scheduler->record_why)
            break;
        if (scheduler->tried_in[task] != scheduler->schedule.clauses + number) {
            scheduler->tried_in[task] = scheduler->schedule.clauses + number;
            VliwWhy why = try_task(scheduler, bundle, &scheduler->tasks[task]);
            tries++;
            if (why == WHY_UNRECORDED) {
                scheduler->ready[rank / 64] &= ~((uint64_t)1 << rank % 64);
                scheduler->step_of[task] = number;
                resume = release(scheduler, task, 0) ? 0 : resume;
            } else if (scheduler->record_why) {
                ARRAY_PUSH(scheduler->arena, &reasons->passed_over,
                           (VliwPassedOver){scheduler->tasks[task].op->id, why});
            }
            first_refusal = first_refusal != WHY_UNRECORDED ? first_refusal : why;
        }
        task = next_ready(scheduler, resume);
    }
    if (bundle->flags & OP_ALONE)
        return WHY_EXCLUSIVE;
    if (first_refusal == WHY_UNRECORDED || first_refusal == WHY_BUNDLE_FULL)
        return scheduler->held_back ? WHY_REGISTER_PRESSURE : WHY_DEPENDENCY;
    return first_refusal;
}

static void start_clause(Scheduler *scheduler) {
    scheduler->schedule.clauses++;
    scheduler->in_clause = false;
    scheduler->clause_slots = 0;
    scheduler->lines.count = 0;
}

static void close_bundle(Scheduler *scheduler, Bundle *bundle, VliwWhy why) {
    for (int i = 0; i < bundle->choice_count; i++)
        channels_choose(&scheduler->channels, bundle->choices[i].value, bundle->choices[i].channel);
    unsigned filled = 0;
    int pending_pops = 0;
    for (int i = 0; i < scheduler->pops.count; i++)
        if (scheduler->step_of[scheduler->pops.items[i]] == UNSCHEDULED)
            scheduler->pops.items[pending_pops++] = scheduler->pops.items[i];
    scheduler->pops.count = pending_pops;
    for (int i = 0; i < bundle->step.count; i++) {
        filled |= bundle->step.placed[i].slots;
        count_lives(scheduler, bundle->tasks[i]);
        release(scheduler, (int)(bundle->tasks[i] - scheduler->tasks), 1);
    }
    for (int slot = 0; slot < scheduler->width; slot++)
        bundle->step.reasons.empty[slot] = filled >> slot & 1 ? WHY_UNRECORDED : why;
    // One more, in case t needs a NOP.
    bool may_need_nop = filled >> VLIW_SLOT_T && filled != 0x1F;
    scheduler->clause_slots +=
        __builtin_popcount(filled) + may_need_nop + (bundle->constants.literal_count + 1) / 2;
    scheduler->slots_left -= bundle->slot_count;
    scheduler->lines = bundle->lines;
    bundle->step.starts_clause = !scheduler->in_clause;
    scheduler->in_clause = true;
    scheduler->schedule.bundles++;
    ARRAY_PUSH(scheduler->arena, &scheduler->schedule.steps, bundle->step);
}

static void add_bundle(Scheduler *scheduler) {
    if (!scheduler->in_clause || scheduler->clause_slots + LARGEST_BUNDLE > VLIW_ALU_CLAUSE_SLOTS)
        start_clause(scheduler);
    Bundle bundle = {.previous =
                         scheduler->in_clause ? &ARRAY_LAST(&scheduler->schedule.steps) : NULL,
                     .lines = scheduler->lines};
    VliwBundleReasons reasons = {0};
    VliwWhy why = fill_bundle(scheduler, &bundle, &reasons);
    bundle.step.reasons = reasons;
    if (bundle.step.count)
        close_bundle(scheduler, &bundle, why);
    else if (scheduler->in_clause)
        scheduler->in_clause = false;
    else
        scheduler->schedule.misfit = scheduler->tasks[next_ready(scheduler, 0)].op;
}

static void add_step(Scheduler *scheduler, int index, StepKind kind, bool starts_clause) {
    const Task *task = &scheduler->tasks[index];
    for (int i = 0; i < task->reads.count; i++)
        channels_choose(&scheduler->channels,
                        scheduler->all->lives.items[task->reads.items[i]].value,
                        channels_cheapest(&scheduler->channels, task->reads.items[i], &(Load){0}));
    count_lives(scheduler, task);
    scheduler->step_of[index] = scheduler->schedule.steps.count;
    ARRAY_PUSH(scheduler->arena, &scheduler->schedule.steps,
               (Step){.kind = kind,
                      .starts_clause = starts_clause,
                      .awaits_writes = task->follows_a_write,
                      .placed = {{.op = task->op}},
                      .count = 1});
}

static int compare_ints(const void *a, const void *b) {
    return *(const int *)a - *(const int *)b;
}

// Takes all that are ready. Emission splits a run of fetches that is too long for one clause.
static void add_run(Scheduler *scheduler, IntList *ready, StepKind kind) {
    IntList run = *ready;
    assert(run.items); // or the tasks wait for each other
    *ready = (IntList){0};
    qsort(run.items, (size_t)run.count, sizeof(int), compare_ints);
    start_clause(scheduler);
    for (int i = 0; i < run.count; i++)
        add_step(scheduler, run.items[i], kind, i == 0);
    for (int i = 0; i < run.count; i++)
        release(scheduler, run.items[i], 0);
    scheduler->schedule.fetch_clauses += kind == STEP_FETCH;
}

static int earliest_stage(const Scheduler *scheduler, const IntList *tasks) {
    int stage = NO_STAGE;
    for (int i = 0; i < tasks->count; i++)
        stage = min_int(stage, scheduler->tasks[tasks->items[i]].stage);
    return stage;
}

static StepKind next_kind(const Scheduler *scheduler) {
    int best = next_ready(scheduler, 0);
    if (scheduler->pops.count)
        return STEP_BUNDLE;
    // While the window slides, a fetch or a write goes when it holds the window back.
    if (scheduler->admitted < scheduler->count) {
        OpKind kind = scheduler->tasks[scheduler->oldest].op->kind;
        return kind == KIND_ALU ? STEP_BUNDLE : kind == KIND_FETCH ? STEP_FETCH : STEP_WRITE;
    }
    int fetch_stage = earliest_stage(scheduler, &scheduler->fetches);
    int write_stage = earliest_stage(scheduler, &scheduler->writes);
    if (best >= 0 && scheduler->tasks[best].stage <= min_int(fetch_stage, write_stage))
        return STEP_BUNDLE;
    return scheduler->writes.count && write_stage <= fetch_stage ? STEP_WRITE : STEP_FETCH;
}

// What waited for nothing but the next clause didn't wait for a result.
static void explain_clause_ends(Steps *steps) {
    for (int i = 0; i < steps->count; i++) {
        if (i + 1 < steps->count && steps->items[i + 1].kind == STEP_BUNDLE)
            continue;
        VliwWhy *empty = steps->items[i].reasons.empty;
        for (int slot = 0; slot < VLIW_MAX_SLOTS; slot++)
            empty[slot] = empty[slot] == WHY_DEPENDENCY ? WHY_CLAUSE_END : empty[slot];
    }
}

Schedule schedule_block(Arena *arena, Graph *graph, const Tasks *tasks, const Load *elsewhere,
                        Strategy strategy, bool record_why) {
    int count = tasks->tasks.count;
    Scheduler scheduler = {
        .arena = arena,
        .all = tasks,
        .tasks = tasks->tasks.items,
        .count = count,
        .width = vliw_width(graph->target),
        .strategy = strategy,
        .record_why = record_why,
        .channels = channels_start(arena, graph, tasks, elsewhere),
        .waiting_for = ARENA_ARRAY(arena, int, count),
        .step_of = ARENA_ARRAY(arena, int, count),
        .rank = ARENA_ARRAY(arena, int, count),
        .tried_in = ARENA_ARRAY(arena, int, count),
        .readers_left = ARENA_ARRAY(arena, int, tasks->lives.count),
        .ranking = ARENA_ARRAY(arena, Priority, count),
        .ready = ARENA_ARRAY(arena, uint64_t, count / 64 + 1),
        .slots_left = tasks->slot_count,
    };
    for (int i = 0; i < count; i++) {
        scheduler.waiting_for[i] = tasks->tasks.items[i].predecessor_count;
        scheduler.held_back += !scheduler.waiting_for[i];
        scheduler.step_of[i] = UNSCHEDULED;
    }
    for (int i = 0; i < tasks->lives.count; i++)
        scheduler.readers_left[i] = tasks->lives.items[i].readers;
    rank_tasks(&scheduler);
    for (slide_window(&scheduler); scheduler.oldest < count && !scheduler.schedule.misfit;
         slide_window(&scheduler)) {
        StepKind kind = next_kind(&scheduler);
        if (kind == STEP_BUNDLE)
            add_bundle(&scheduler);
        else
            add_run(&scheduler, kind == STEP_FETCH ? &scheduler.fetches : &scheduler.writes, kind);
    }
    explain_clause_ends(&scheduler.schedule.steps);
    if (!scheduler.schedule.misfit)
        schedule_measure_pressure(arena, graph, tasks, scheduler.step_of, &scheduler.schedule);
    scheduler.schedule.choices = scheduler.channels.choices;
    channels_take_back(&scheduler.channels, 0);
    return scheduler.schedule;
}
