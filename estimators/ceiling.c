#include "estimators/ceiling.h"

#include "estimators/paths.h"

#include <math.h>

// The clocks that each unit is busy for, given the sum of the instructions' costs.
static UnitClocks busy_clocks(const Workload *work, const Gpu *gpu, UnitClocks cost) {
    double *clocks = cost.clocks;
    double one_instruction =
        gpu_instruction_cost(gpu, COST_SIMPLE).busy_clocks / simds_per_compute_unit(gpu);
    // Even an empty kernel takes a turn on the ALU, to end.
    clocks[LIMIT_ALU] = fmax(fmax(clocks[LIMIT_ALU], cost.side_clocks), one_instruction);
    if (!arch_is_vliw(gpu->target.arch)) {
        // One unit works out the addresses of both. Its limit goes by the name of the greater.
        Limit greater = clocks[LIMIT_WRITE] > clocks[LIMIT_FETCH] ? LIMIT_WRITE : LIMIT_FETCH;
        clocks[greater] = clocks[LIMIT_FETCH] + clocks[LIMIT_WRITE];
    }
    for (Limit limit = 0; limit < LIMIT_COUNT; limit++)
        if (limit != LIMIT_EXPORT)
            clocks[limit] /= work->quad_efficiency;
    return cost;
}

static double wave_threads_on_chip(const Gpu *gpu) {
    return (double)gpu->compute_units * gpu->target.wave_size;
}

static double analyzer_cycles(const Workload *work, const Gpu *gpu, UnitClocks cost) {
    double slowest = 0;
    cost = busy_clocks(work, gpu, cost);
    for (Limit limit = 0; limit < LIMIT_COUNT; limit++)
        slowest = fmax(slowest, cost.clocks[limit]);
    return ANALYZER_THREADS * slowest / wave_threads_on_chip(gpu);
}

static void find_cycles(Arena *scratch, const Workload *work, const Gpu *gpu, const Costs *costs,
                        Ceiling *ceiling) {
    int block_count = work->program->blocks.count;
    UnitClocks cheapest = costs->total, dearest = costs->total;
    for (Limit limit = 0; limit < LIMIT_COUNT && block_count > 1; limit++) {
        double *block_costs = ARENA_ARRAY(scratch, double, block_count);
        for (int i = 0; i < work->program->instructions.count; i++)
            block_costs[work->frequencies.block_of[i]] += costs->each[i].clocks[limit];
        PathCosts path = path_costs(scratch, work, block_costs);
        cheapest.clocks[limit] = fmin(cheapest.clocks[limit], path.least);
        dearest.clocks[limit] = fmax(dearest.clocks[limit], path.most);
    }
    cheapest.side_clocks *= share_of(cheapest.clocks[LIMIT_ALU], costs->total.clocks[LIMIT_ALU]);
    ceiling->cycles_min = analyzer_cycles(work, gpu, cheapest);
    ceiling->cycles_avg = analyzer_cycles(work, gpu, costs->total);
    ceiling->cycles_max = analyzer_cycles(work, gpu, dearest);
}

Ceiling ceiling_of(Arena *scratch, const Workload *work, const Gpu *gpu, const Costs *costs,
                   double bytes) {
    Ceiling ceiling = {0};
    double threads = work->grid->thread_count, hertz = gpu->core_mhz * 1e6;
    UnitClocks busy = busy_clocks(work, gpu, costs->total);
    for (Limit limit = 0; limit < LIMIT_COUNT; limit++) {
        double rate = limit == LIMIT_BANDWIDTH
                          ? share_of(gpu->memory_gbps * 1e9 * threads, bytes)
                          : share_of(hertz * wave_threads_on_chip(gpu), busy.clocks[limit]);
        ceiling.clocks[limit] = busy.clocks[limit];
        ceiling.limits[limit] = rate > 0 ? rate : NAN;
        if (ceiling.limits[limit] < ceiling.limits[ceiling.bottleneck] * (1 - 1e-12))
            ceiling.bottleneck = limit;
    }
    ceiling.threads_per_second = ceiling.limits[ceiling.bottleneck];
    ceiling.threads_per_clock = ceiling.threads_per_second / hertz;
    ceiling.seconds = threads / ceiling.threads_per_second;
    ceiling.alu_tex_ratio = ceiling.limits[LIMIT_FETCH] / ceiling.limits[LIMIT_ALU];
    find_cycles(scratch, work, gpu, costs, &ceiling);
    return ceiling;
}

Roofline roofline_of(const Workload *work, const Gpu *gpu, double bytes) {
    Roofline roofline = {.bytes_per_thread = bytes / work->grid->thread_count,
                         .peak_operations_per_second = gpu_peak_flops(gpu) / 2,
                         .peak_bytes_per_second = gpu->memory_gbps * 1e9};
    // An operation is what a lane does in a slot: a multiply-add is one, and a dual pair two.
    for (int i = 0; i < work->program->instructions.count; i++) {
        const Instruction *instruction = &work->program->instructions.items[i];
        if (instruction->unit == UNIT_ALU && !(instruction->traits & TRAIT_PADDING))
            roofline.operations_per_thread +=
                instruction_frequency(work, i) * (instruction->cost == COST_DUAL ? 2 : 1);
    }
    return roofline;
}
