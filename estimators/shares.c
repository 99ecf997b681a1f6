#include "estimators/shares.h"

#include <math.h>
#include <stdlib.h>

InstructionWeight *weigh_instructions(Arena *arena, const Workload *work, const Gpu *gpu,
                                      const Costs *costs, const double *time_shares) {
    int count = work->program->instructions.count;
    double simds = simds_per_compute_unit(gpu);
    // The unit beside it may be what the ALU waits for.
    bool by_side = costs->total.side_clocks > costs->total.clocks[LIMIT_ALU];
    double total = 0;
    InstructionWeight *weights = ARENA_ARRAY(arena, InstructionWeight, count);
    for (int i = 0; i < count; i++) {
        const UnitClocks *cost = &costs->each[i];
        weights[i].frequency = instruction_frequency(work, i);
        weights[i].clocks = weights[i].frequency * simds *
                            fmax(cost->clocks[LIMIT_ALU], by_side ? cost->side_clocks : 0);
        weights[i].time_share = time_shares ? time_shares[i] : NAN;
        total += weights[i].clocks;
    }
    for (int i = 0; i < count; i++)
        weights[i].share = share_of(weights[i].clocks, total);
    return weights;
}

static int compare_line_costs(const void *a, const void *b) {
    return compare_lines(((const LineCost *)a)->location, ((const LineCost *)b)->location);
}

LineCosts weigh_lines(Arena *arena, Arena *scratch, const Program *program,
                      const InstructionWeight *weights) {
    LineCosts lines = {0};
    int count = program->instructions.count;
    LineCost *each = ARENA_ARRAY(scratch, LineCost, count + 1);
    for (int i = 0; i < count; i++) {
        const Instruction *instruction = &program->instructions.items[i];
        // What belongs to no line, such as setting up, is charged to the kernel's first.
        Location at =
            instruction->location.line ? instruction->location : program->kernel->location;
        each[i] = (LineCost){{at.file, at.line, 0},
                             weights[i].share,
                             instruction->live_registers,
                             weights[i].time_share};
    }
    qsort(each, count, sizeof *each, compare_line_costs);
    for (int i = 0; i < count; i++) {
        if (i == 0 || compare_line_costs(&each[i - 1], &each[i]) != 0)
            ARRAY_PUSH(arena, &lines, (LineCost){.location = each[i].location});
        LineCost *line = &ARRAY_LAST(&lines);
        line->share += each[i].share;
        line->time_share += each[i].time_share;
        line->live = max_int(line->live, each[i].live);
    }
    return lines;
}

static const BlockProfile *block_around(const Workload *work, int instruction) {
    return profile_block(
        work->profile,
        work->program->blocks.items[work->frequencies.block_of[instruction]].ir_block);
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
static double overhead_share(const UnitClocks *own, const UnitClocks *counting) {
    double with = fmax(own->clocks[LIMIT_ALU], own->clocks[LIMIT_SALU]);
    double without = fmax(own->clocks[LIMIT_ALU] - counting->clocks[LIMIT_ALU],
                          own->clocks[LIMIT_SALU] - counting->clocks[LIMIT_SALU]);
    return share_of(with - without, with);
}

static Loops weigh_listing_loops(Arena *arena, const Workload *work,
                                 const InstructionWeight *weights) {
    const Frequencies *frequencies = &work->frequencies;
    Loops loops = {0};
    for (int index = 0; index < frequencies->graph.loops.count; index++) {
        ListedChoice trips = frequencies->listed_loops.items[index];
        Loop loop = {trips.location, trips.value, .assumed = trips.assumed};
        for (int i = 0; i < work->program->instructions.count; i++)
            if (flow_graph_loop_holds(&frequencies->graph, index, frequencies->block_of[i]))
                loop.alu_share += weights[i].share;
        ARRAY_PUSH(arena, &loops, loop);
    }
    return loops;
}

Loops weigh_loops(Arena *arena, Arena *scratch, const Workload *work, const Costs *costs,
                  const InstructionWeight *weights) {
    if (!work->profile->slice)
        return weigh_listing_loops(arena, work, weights);
    const Profile *profile = work->profile;
    int count = profile->loops.count;
    Loops loops = {ARENA_ARRAY(arena, Loop, count), count, count};
    UnitClocks *own = ARENA_ARRAY(scratch, UnitClocks, count);
    UnitClocks *counting = ARENA_ARRAY(scratch, UnitClocks, count);
    for (int loop = 0; loop < count; loop++) {
        const LoopProfile *seen = &profile->loops.items[loop];
        loops.items[loop] = (Loop){seen->location, seen->trips, .assumed = seen->assumed};
    }
    for (int i = 0; i < work->program->instructions.count; i++) {
        const BlockProfile *block = block_around(work, i);
        if (!block || block->loop == NO_LOOP)
            continue;
        if (keeps_count(&profile->loops.items[block->loop], &work->program->instructions.items[i]))
            unit_clocks_add(&counting[block->loop], &costs->each[i], block->frequency);
        for (int loop = block->loop; loop != NO_LOOP; loop = profile->loops.items[loop].parent) {
            loops.items[loop].alu_share += weights[i].share;
            unit_clocks_add(&own[loop], &costs->each[i], block->frequency);
        }
    }
    for (int loop = 0; loop < count; loop++)
        loops.items[loop].overhead_share = overhead_share(&own[loop], &counting[loop]);
    loops.count = 0;
    for (int loop = 0; loop < count; loop++)
        if (!profile->loops.items[loop].is_builtin)
            loops.items[loops.count++] = loops.items[loop];
    return loops;
}

Branches weigh_branches(Arena *arena, Arena *scratch, const Workload *work,
                        const InstructionWeight *weights) {
    Branches branches = {0};
    const Profile *profile = work->profile;
    double *wasted = ARENA_ARRAY(scratch, double, profile->branches.count);
    for (int i = 0; i < work->program->instructions.count; i++) {
        const BlockProfile *block = block_around(work, i);
        // Each branch on the way here answers for the lanes that it lost.
        double lanes = block ? block->lanes : 0;
        for (int guard = block ? block->guard : NO_BRANCH; guard != NO_BRANCH;
             guard = profile->branches.items[guard].outer) {
            double arriving = fmax(lanes, profile->branches.items[guard].lanes);
            wasted[guard] += weights[i].share * (arriving - lanes) / work->grid->wave_size;
            lanes = arriving;
        }
    }
    for (int i = 0; i < profile->branches.count; i++) {
        const BranchProfile *seen = &profile->branches.items[i];
        Branch branch = {seen->location, seen->taken,  seen->divergent_share, 0,
                         seen->assumed,  seen->barrier};
        branch.wasted_share = branch.divergent_share > 0 ? wasted[i] : 0;
        if (profile->branches.items[i].is_reported)
            ARRAY_PUSH(arena, &branches, branch);
    }
    for (int i = 0; i < work->frequencies.listed_branches.count; i++) {
        ListedChoice listed = work->frequencies.listed_branches.items[i];
        ARRAY_PUSH(arena, &branches, (Branch){listed.location, .taken = listed.value});
    }
    return branches;
}
