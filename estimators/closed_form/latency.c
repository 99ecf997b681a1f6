// How long one wavefront takes with nothing in its way. It walks the listing with a clock, notes
// when each read will return, and weighs every stall by how often its block runs.
#include "estimators/closed_form/model.h"

#include "support/numbers.h"

#include <math.h>

enum { QUEUE_LENGTH = 64, ALU_HISTORY = 16 };

// When the latest reads return, which they do in order.
typedef struct {
    double ready[QUEUE_LENGTH], frequency[QUEUE_LENGTH];
    Delay cause[QUEUE_LENGTH];
    int count;
} Queue;

typedef struct {
    const Model *model;
    double *delays;
    double now, frequency;
    double memory_clocks;
    Queue fetches, local_reads;
    double results[ALU_HISTORY]; // when the latest ALU instructions' results can be used
    int result_count;
} Timeline;

static void spend(Timeline *timeline, Delay delay, double clocks) {
    if (clocks > 0) {
        timeline->now += clocks;
        timeline->delays[delay] += clocks * timeline->frequency;
    }
}

// `busy` is how long the unit takes over this read, after those before it.
static void enqueue(Timeline *timeline, Queue *queue, Delay cause, double latency, double busy) {
    double previous = queue->count ? queue->ready[(queue->count - 1) % QUEUE_LENGTH] : 0;
    queue->cause[queue->count % QUEUE_LENGTH] = cause;
    queue->frequency[queue->count % QUEUE_LENGTH] = timeline->frequency;
    queue->ready[queue->count++ % QUEUE_LENGTH] = fmax(timeline->now + latency, previous) + busy;
}

static void wait_for(Timeline *timeline, const Queue *queue, int may_be_pending) {
    if (may_be_pending < 0 || may_be_pending >= min_int(queue->count, QUEUE_LENGTH))
        return;
    int awaited = (queue->count - 1 - may_be_pending) % QUEUE_LENGTH;
    // A read from before a loop holds up only its first trip.
    double frequency = timeline->frequency;
    timeline->frequency = fmin(frequency, queue->frequency[awaited]);
    spend(timeline, queue->cause[awaited], queue->ready[awaited] - timeline->now);
    timeline->frequency = frequency;
}

// A wait ends with the slowest of its lines, so a few misses count for more than their share.
static double mean_memory_clocks(const Model *model) {
    const Traffic *traffic = &model->traffic;
    const Constants *constants = model->constants;
    double past_l1 = sqrt(share_of(traffic->past_l1_read, traffic->requested_read));
    double past_l2 = sqrt(share_of(traffic->past_l2_read, traffic->requested_read));
    return constants->l1_clocks + past_l1 * (constants->l2_clocks - constants->l1_clocks) +
           past_l2 * (constants->memory_clocks - constants->l2_clocks);
}

static void issue_alu(Timeline *timeline, const Instruction *instruction) {
    InstructionCost cost = gpu_instruction_cost(timeline->model->gpu, instruction->cost);
    int distance = instruction->dependency_distance;
    if (distance > 0 && distance <= ALU_HISTORY && distance <= timeline->result_count)
        spend(timeline, DELAY_DEPENDENCY,
              timeline->results[(timeline->result_count - distance) % ALU_HISTORY] - timeline->now);
    timeline->results[timeline->result_count++ % ALU_HISTORY] = timeline->now + cost.latency_clocks;
    spend(timeline, DELAY_ISSUE, cost.busy_clocks);
}

static void run_on_gcn(Timeline *timeline, int index) {
    const Model *model = timeline->model;
    const Instruction *instruction = &model->work->program->instructions.items[index];
    if (instruction->unit == UNIT_ALU) {
        issue_alu(timeline, instruction);
        return;
    }
    if (instruction->traits & TRAIT_WAITS) {
        wait_for(timeline, &timeline->fetches, instruction->pending_fetches);
        wait_for(timeline, &timeline->local_reads, instruction->pending_lds);
    }
    if (instruction->traits & TRAIT_BRANCHES)
        spend(timeline, DELAY_CONTROL, BRANCH_CLOCKS);
    else if (!(instruction->traits & (TRAIT_WAITS | TRAIT_PADDING)))
        spend(timeline, DELAY_ISSUE, gpu_instruction_cost(model->gpu, COST_SCALAR).busy_clocks);
    if (instruction->unit == UNIT_FETCH ||
        (instruction->unit == UNIT_WRITE && instruction->traits & TRAIT_ATOMIC))
        enqueue(timeline, &timeline->fetches, DELAY_MEMORY, timeline->memory_clocks,
                texture_clocks(model, index));
    else if (instruction->unit == UNIT_LDS)
        enqueue(timeline, &timeline->local_reads, DELAY_LDS, model->constants->lds_clocks,
                model->costs[index].clocks[LIMIT_LDS]);
    else if (instruction->unit == UNIT_SCALAR_MEMORY)
        enqueue(timeline, &timeline->local_reads, DELAY_MEMORY, model->constants->scalar_clocks, 0);
}

// Two wavefronts take turns on the ALU, so each gets half of it. A clause waits for all the fetches
// of the clauses before it.
static void run_on_terascale(Timeline *timeline, int index) {
    const Model *model = timeline->model;
    const Instruction *instruction = &model->work->program->instructions.items[index];
    const UnitClocks *cost = &model->costs[index];
    if (instruction->bundle >= 0) {
        spend(timeline, DELAY_ISSUE, 2 * cost->clocks[LIMIT_ALU]);
        spend(timeline, DELAY_LDS, cost->conflict_clocks);
    } else if (instruction->unit == UNIT_FETCH) {
        enqueue(timeline, &timeline->fetches, DELAY_MEMORY, timeline->memory_clocks,
                texture_clocks(model, index));
    } else {
        wait_for(timeline, &timeline->fetches, 0);
        bool switches =
            instruction->traits & TRAIT_STARTS_CLAUSE || instruction->unit == UNIT_WRITE;
        spend(timeline, DELAY_CONTROL, switches ? CLAUSE_SWITCH_CLOCKS : BRANCH_CLOCKS);
        if (instruction->traits & TRAIT_ATOMIC)
            enqueue(timeline, &timeline->fetches, DELAY_MEMORY, timeline->memory_clocks, 0);
    }
}

double texture_clocks(const Model *model, int instruction) {
    const Workload *work = model->work;
    const UnitClocks *cost = &model->costs[instruction];
    bool vliw = arch_is_vliw(model->gpu->target.arch);
    double clocks = cost->clocks[LIMIT_FETCH] + (vliw ? 0 : cost->clocks[LIMIT_WRITE]);
    const AccessProfile *access =
        profile_access(work->profile, work->program->instructions.items[instruction].ir_access);
    if (clocks == 0 || !access || access->region < 0)
        return clocks;
    return fmax(clocks,
                access->lines * model->facts->l1_line_bytes / model->facts->l1_bytes_per_clock);
}

static void find_delays(const Model *model, const double *frequencies, double delays[DELAY_COUNT]) {
    const Workload *work = model->work;
    const FlowGraph *graph = &work->frequencies.graph;
    Timeline timeline = {.model = model, .memory_clocks = mean_memory_clocks(model)};
    timeline.delays = delays;
    bool vliw = arch_is_vliw(model->gpu->target.arch);
    for (int position = 0; position < graph->order.count; position++) {
        const Block *block = &work->program->blocks.items[graph->order.items[position]];
        timeline.frequency = frequencies[graph->order.items[position]];
        for (int i = 0; i < block->instruction_count && timeline.frequency > 0; i++) {
            int index = block->first_instruction + i;
            (vliw ? run_on_terascale : run_on_gcn)(&timeline, index);
            if (work->program->instructions.items[index].traits & TRAIT_BARRIER &&
                work->grid->group_waves > 1)
                spend(&timeline, DELAY_BARRIER, BARRIER_CLOCKS);
        }
    }
}

void latency_find(Model *model) {
    double longest[DELAY_COUNT] = {0};
    find_delays(model, model->work->frequencies.mean, model->timing.delays);
    find_delays(model, model->work->frequencies.longest, longest);
    for (Delay delay = 0; delay < DELAY_COUNT; delay++)
        model->timing.longest_clocks += longest[delay];
}
