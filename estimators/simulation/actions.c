// The issue rules of each architecture are here. A GCN wavefront issues an instruction every four
// clocks. An RDNA one issues every clock, but must wait for its own results. On TeraScale two
// wavefronts take turns on the ALU, and each clause costs a switch.
#include "estimators/simulation/actions.h"

#include "estimators/simulation/timings.h"

#include <math.h>

enum {
    RUN_INSTRUCTIONS = 32, // after so many, other wavefronts get their turn
    MOST_RUNS = 100,       // in a long program the runs are longer, to bound the events
    RESULT_HISTORY = 16,
};

typedef struct {
    Arena *arena;
    const Workload *work;
    const Gpu *gpu;
    const Costs *costs;
    const ChipTimings *timings;
    int run_instructions;
    Actions actions;
    int block;
    double clock;                   // of the wavefront, within the block
    double results[RESULT_HISTORY]; // when the latest ALU instructions' results can be used
    int result_count;
} ActionBuilder;

static Action *start_action(ActionBuilder *builder, ActionKind kind, int instruction) {
    ARRAY_PUSH(builder->arena, &builder->actions.all,
               (Action){kind, builder->block, instruction, 1, .allowed = {-1, -1, -1}});
    return &ARRAY_LAST(&builder->actions.all);
}

// The run of arithmetic that the instruction joins.
static Action *extend_run(ActionBuilder *builder, int instruction) {
    Action *last = builder->actions.all.count ? &ARRAY_LAST(&builder->actions.all) : NULL;
    if (!last || last->kind != ACTION_COMPUTE || last->block != builder->block ||
        last->instruction_count >= builder->run_instructions)
        return start_action(builder, ACTION_COMPUTE, instruction);
    last->instruction_count = instruction - last->first_instruction + 1;
    return last;
}

static void spend(ActionBuilder *builder, int instruction, double *on, double clocks) {
    *on += clocks;
    builder->clock += clocks;
    builder->actions.issue_clocks[instruction] += clocks;
}

static ActionKind memory_kind(const Workload *work, const Instruction *instruction) {
    if (instruction->unit == UNIT_LDS || access_edit(work, instruction) == AS_FROM_LDS)
        return ACTION_LDS;
    if (instruction->unit == UNIT_WRITE)
        return instruction->traits & TRAIT_ATOMIC ? ACTION_ATOMIC : ACTION_STORE;
    return instruction->unit == UNIT_FETCH    ? ACTION_LOAD
           : instruction->unit == UNIT_EXPORT ? ACTION_EXPORT
                                              : ACTION_SCALAR_LOAD;
}

static Action *add_memory_action(ActionBuilder *builder, int index) {
    const Instruction *instruction = &builder->work->program->instructions.items[index];
    const UnitClocks *cost = &builder->costs->each[index];
    Action *action = start_action(builder, memory_kind(builder->work, instruction), index);
    double conflicts = cost->conflict_clocks;
    action->busy = cost->clocks[LIMIT_FETCH] + cost->clocks[LIMIT_WRITE] +
                   cost->clocks[LIMIT_EXPORT] + conflicts +
                   (cost->clocks[LIMIT_LDS] - conflicts) / builder->timings->lds_efficiency;
    if (action->kind == ACTION_SCALAR_LOAD)
        action->busy = fmax(1, instruction->bytes / SCALAR_BYTES_PER_CLOCK);
    return action;
}

static void add_vector_alu(ActionBuilder *builder, int index) {
    const Instruction *instruction = &builder->work->program->instructions.items[index];
    InstructionCost cost = gpu_instruction_cost(builder->gpu, instruction->cost);
    double busy =
        builder->costs->each[index].clocks[LIMIT_ALU] * simds_per_compute_unit(builder->gpu);
    Action *run = extend_run(builder, index);
    int back = instruction->dependency_distance;
    if (back > 0 && back <= min_int(RESULT_HISTORY, builder->result_count)) {
        double ready = builder->results[(builder->result_count - back) % RESULT_HISTORY];
        spend(builder, index, &run->dependent, fmax(0, ready - builder->clock));
    }
    builder->results[builder->result_count++ % RESULT_HISTORY] =
        builder->clock + cost.latency_clocks;
    spend(builder, index, &run->issue, busy);
    run->alu += busy / builder->timings->alu_efficiency;
    run->side += cost.side_clocks / builder->timings->alu_efficiency;
}

static void add_gcn_instruction(ActionBuilder *builder, int index) {
    const Instruction *instruction = &builder->work->program->instructions.items[index];
    double slot = gpu_instruction_cost(builder->gpu, COST_SCALAR).busy_clocks;
    if (instruction->unit == UNIT_ALU) {
        add_vector_alu(builder, index);
    } else if (instruction->unit == UNIT_SALU) {
        InstructionCost cost = gpu_instruction_cost(builder->gpu, instruction->cost);
        Action *run = extend_run(builder, index);
        spend(builder, index, &run->issue, cost.latency_clocks);
        run->scalar += cost.busy_clocks;
    } else if (instruction->unit != UNIT_CONTROL) {
        spend(builder, index, &add_memory_action(builder, index)->issue, slot);
    } else if (instruction->traits & TRAIT_BARRIER) {
        start_action(builder, ACTION_BARRIER, index);
    } else if (instruction->traits & TRAIT_WAITS) {
        Action *wait = start_action(builder, ACTION_WAIT, index);
        wait->allowed[PENDING_LOADS] = instruction->pending_fetches;
        wait->allowed[PENDING_LDS] = instruction->pending_lds;
        wait->allowed[PENDING_STORES] = instruction->pending_stores;
    } else if (instruction->traits & TRAIT_BRANCHES) {
        spend(builder, index, &extend_run(builder, index)->control,
              builder->timings->branch_clocks);
    } else if (!(instruction->traits & TRAIT_FREE)) {
        spend(builder, index, &extend_run(builder, index)->issue, slot);
    }
}

// LDS works within the bundles here, and a bank conflict stalls the ALU for every wavefront.
static void add_bundle_slot(ActionBuilder *builder, int index) {
    const UnitClocks *cost = &builder->costs->each[index];
    Action *run = extend_run(builder, index);
    double busy = cost->clocks[LIMIT_ALU];
    spend(builder, index, &run->issue, busy + cost->conflict_clocks);
    spend(builder, index, &run->dependent, busy);
    run->alu += busy / builder->timings->alu_efficiency + cost->conflict_clocks;
    run->busy += cost->clocks[LIMIT_LDS];
    if (builder->work->program->instructions.items[index].traits & TRAIT_BARRIER)
        start_action(builder, ACTION_BARRIER, index);
}

static void add_terascale_instruction(ActionBuilder *builder, int index) {
    const Instruction *instruction = &builder->work->program->instructions.items[index];
    if (instruction->traits & TRAIT_WAITS)
        start_action(builder, ACTION_WAIT, index)->allowed[PENDING_LOADS] = 0;
    if (instruction->bundle >= 0) {
        add_bundle_slot(builder, index);
    } else if (instruction->unit == UNIT_CONTROL) {
        bool switches = instruction->traits & TRAIT_STARTS_CLAUSE;
        spend(builder, index, &extend_run(builder, index)->control,
              switches ? CLAUSE_SWITCH_CLOCKS : builder->timings->branch_clocks);
    } else {
        // A store or an export is a clause by itself.
        spend(builder, index, &add_memory_action(builder, index)->control,
              instruction->unit == UNIT_FETCH ? 0 : CLAUSE_SWITCH_CLOCKS);
    }
}

Actions program_actions(Arena *arena, const Workload *work, const Gpu *gpu, const Costs *costs) {
    const Program *program = work->program;
    bool vliw = arch_is_vliw(gpu->target.arch);
    int run = RUN_INSTRUCTIONS * (vliw ? vliw_width(&gpu->target) : 1);
    ActionBuilder builder = {
        arena,
        work,
        gpu,
        costs,
        chip_timings(gpu),
        max_int(run, program->instructions.count / MOST_RUNS),
        .actions = {.first_of_block = ARENA_ARRAY(arena, int, program->blocks.count + 1),
                    .issue_clocks = ARENA_ARRAY(arena, double, program->instructions.count)}};
    for (; builder.block < program->blocks.count; builder.block++) {
        const Block *block = &program->blocks.items[builder.block];
        for (int i = 0; i < block->instruction_count; i++)
            (vliw ? add_terascale_instruction : add_gcn_instruction)(&builder,
                                                                     block->first_instruction + i);
        builder.actions.first_of_block[builder.block + 1] = builder.actions.all.count;
    }
    return builder.actions;
}
