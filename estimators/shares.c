// Shares the ALU's time out among instructions, source lines, loops and branches.
#include "estimators/model.h"

#include "support/numbers.h"

#include <math.h>
#include <stdlib.h>

static void weigh_instructions(Model *model) {
    const Workload *work = model->work;
    int count = work->program->instructions.count;
    double simds = (double)model->facts->simds_per_unit / model->facts->compute_units_per_unit;
    // On RDNA the transcendental unit may be what the ALU waits for.
    bool by_side = model->total.side_clocks > model->total.clocks[LIMIT_ALU];
    double total = 0;
    InstructionWeight *weights = ARENA_ARRAY(work->arena, InstructionWeight, count);
    for (int i = 0; i < count; i++) {
        const Cost *cost = &model->costs[i];
        weights[i].frequency = instruction_frequency(work, i);
        weights[i].clocks = weights[i].frequency * simds *
                            fmax(cost->clocks[LIMIT_ALU], by_side ? cost->side_clocks : 0);
        total += weights[i].clocks;
    }
    for (int i = 0; i < count; i++)
        weights[i].share = share_of(weights[i].clocks, total);
    model->estimate->weights = weights;
}

static int compare_line_costs(const void *a, const void *b) {
    return compare_lines(((const LineCost *)a)->location, ((const LineCost *)b)->location);
}

static void weigh_lines(Model *model) {
    const Workload *work = model->work;
    Estimate *result = model->estimate;
    int count = work->program->instructions.count;
    LineCost *each = ARENA_ARRAY(work->scratch, LineCost, count + 1);
    for (int i = 0; i < count; i++) {
        const Instruction *instruction = &work->program->instructions.items[i];
        // What belongs to no line, such as setting up, is charged to the kernel's first.
        Location at =
            instruction->location.line ? instruction->location : work->program->kernel->location;
        each[i] = (LineCost){
            {at.file, at.line, 0}, result->weights[i].share, instruction->live_registers};
    }
    qsort(each, count, sizeof *each, compare_line_costs);
    for (int i = 0; i < count; i++) {
        if (i == 0 || compare_line_costs(&each[i - 1], &each[i]) != 0)
            ARRAY_PUSH(work->arena, &result->lines, (LineCost){.location = each[i].location});
        LineCost *line = &ARRAY_LAST(&result->lines);
        line->share += each[i].share;
        line->live = max_int(line->live, each[i].live);
    }
}

static const BlockProfile *block_around(const Workload *work, int instruction) {
    return profile_block(work->probe,
                         work->program->blocks.items[work->flow.block_of[instruction]].ir_block);
}

static bool keeps_count(const LoopProfile *loop, const Instruction *instruction) {
    for (int i = 0; i < loop->counting.count; i++) {
        Location at = loop->counting.items[i];
        if (at.column == instruction->location.column && !compare_lines(at, instruction->location))
            return true;
    }
    return false;
}

// The scalar unit works beside the vector one, so a counter costs only what it adds to the busier.
static double overhead_share(const Cost *own, const Cost *counting) {
    double with = fmax(own->clocks[LIMIT_ALU], own->clocks[LIMIT_SALU]);
    double without = fmax(own->clocks[LIMIT_ALU] - counting->clocks[LIMIT_ALU],
                          own->clocks[LIMIT_SALU] - counting->clocks[LIMIT_SALU]);
    return share_of(with - without, with);
}

static void weigh_loops(Model *model) {
    const Workload *work = model->work;
    const Profile *probe = work->probe;
    Estimate *result = model->estimate;
    Cost *own = ARENA_ARRAY(work->scratch, Cost, probe->loops.count);
    Cost *counting = ARENA_ARRAY(work->scratch, Cost, probe->loops.count);
    for (int loop = 0; loop < probe->loops.count; loop++) {
        const LoopProfile *seen = &probe->loops.items[loop];
        ARRAY_PUSH(work->arena, &result->loops,
                   (Loop){seen->location, seen->trips, .assumed = seen->assumed});
    }
    for (int i = 0; i < work->program->instructions.count; i++) {
        const BlockProfile *block = block_around(work, i);
        if (!block || block->loop == NO_LOOP)
            continue;
        if (keeps_count(&probe->loops.items[block->loop], &work->program->instructions.items[i]))
            cost_add(&counting[block->loop], &model->costs[i], block->frequency);
        for (int loop = block->loop; loop != NO_LOOP; loop = probe->loops.items[loop].parent) {
            result->loops.items[loop].alu_share += result->weights[i].share;
            cost_add(&own[loop], &model->costs[i], block->frequency);
        }
    }
    for (int loop = 0; loop < probe->loops.count; loop++)
        result->loops.items[loop].overhead_share = overhead_share(&own[loop], &counting[loop]);
}

static void weigh_branches(Model *model) {
    const Workload *work = model->work;
    const Profile *probe = work->probe;
    Estimate *result = model->estimate;
    double *wasted = ARENA_ARRAY(work->scratch, double, probe->branches.count);
    for (int i = 0; i < work->program->instructions.count; i++) {
        const BlockProfile *block = block_around(work, i);
        // Each branch on the way here answers for the lanes that it lost.
        double lanes = block ? block->lanes : 0;
        for (int guard = block ? block->guard : NO_BRANCH; guard != NO_BRANCH;
             guard = probe->branches.items[guard].outer) {
            double arriving = fmax(lanes, probe->branches.items[guard].lanes);
            wasted[guard] += result->weights[i].share * (arriving - lanes) / work->grid.wave_size;
            lanes = arriving;
        }
    }
    for (int i = 0; i < probe->branches.count; i++) {
        const BranchProfile *seen = &probe->branches.items[i];
        Branch branch = {seen->location, seen->taken,  seen->divergent_share, 0,
                         seen->assumed,  seen->barrier};
        branch.wasted_share = branch.divergent_share > 0 ? wasted[i] : 0;
        if (probe->branches.items[i].is_reported)
            ARRAY_PUSH(work->arena, &result->branches, branch);
    }
}

void shares_find(Model *model) {
    weigh_instructions(model);
    weigh_lines(model);
    if (model->work->probe) {
        weigh_loops(model);
        weigh_branches(model);
    } else {
        flow_describe_loops(model);
    }
}
