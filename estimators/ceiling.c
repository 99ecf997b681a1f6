// The ceiling: each unit at its peak rate, and the slowest of them. No fitted constant enters it.
#include "estimators/model.h"

#include <math.h>
#include <string.h>

enum { ANALYZER_THREADS = 16 }; // ShaderAnalyzer's cycles are clocks for this many threads

// The clocks that each unit is busy for, given the sum of the instructions' costs.
static Cost busy_clocks(const Model *model, Cost cost) {
    double *clocks = cost.clocks;
    double one_instruction = gpu_instruction_cost(model->gpu, COST_SIMPLE).busy_clocks *
                             model->facts->compute_units_per_unit / model->facts->simds_per_unit;
    // Even an empty kernel takes a turn on the ALU, to end.
    clocks[LIMIT_ALU] = fmax(fmax(clocks[LIMIT_ALU], cost.side_clocks), one_instruction);
    if (!arch_is_vliw(model->gpu->target.arch)) {
        // One unit works out the addresses of both. Its limit goes by the name of the greater.
        Limit greater = clocks[LIMIT_WRITE] > clocks[LIMIT_FETCH] ? LIMIT_WRITE : LIMIT_FETCH;
        clocks[greater] = clocks[LIMIT_FETCH] + clocks[LIMIT_WRITE];
    }
    for (Limit limit = 0; limit < LIMIT_COUNT; limit++)
        if (limit != LIMIT_EXPORT)
            clocks[limit] /= quad_efficiency(model->work);
    return cost;
}

static double wave_threads_on_chip(const Model *model) {
    return (double)model->gpu->compute_units * model->gpu->target.wave_size;
}

static double analyzer_cycles(const Model *model, Cost cost) {
    double slowest = 0;
    cost = busy_clocks(model, cost);
    for (Limit limit = 0; limit < LIMIT_COUNT; limit++)
        slowest = fmax(slowest, cost.clocks[limit]);
    return ANALYZER_THREADS * slowest / wave_threads_on_chip(model);
}

static void find_cycles(Model *model) {
    const Workload *work = model->work;
    int block_count = work->program->blocks.count;
    double *block_costs = ARENA_ARRAY(work->scratch, double, block_count);
    Cost cheapest = model->total, dearest = model->total;
    for (Limit limit = 0; limit < LIMIT_COUNT && block_count > 1; limit++) {
        memset(block_costs, 0, sizeof(double) * block_count);
        for (int i = 0; i < work->program->instructions.count; i++)
            block_costs[work->flow.block_of[i]] += model->costs[i].clocks[limit];
        double least, most;
        flow_extremes(work, block_costs, &least, &most);
        cheapest.clocks[limit] = fmin(cheapest.clocks[limit], least);
        dearest.clocks[limit] = fmax(dearest.clocks[limit], most);
    }
    cheapest.side_clocks *= share_of(cheapest.clocks[LIMIT_ALU], model->total.clocks[LIMIT_ALU]);
    Ceiling *ceiling = &model->estimate->ceiling;
    ceiling->cycles_min = analyzer_cycles(model, cheapest);
    ceiling->cycles_avg = analyzer_cycles(model, model->total);
    ceiling->cycles_max = analyzer_cycles(model, dearest);
}

static const char *number(const Model *model, double value) {
    return phrase_number(model->work->scratch, value);
}

// "80 texture units ÷ 3 fetches": what stands between the clock and the rate.
static const char *describe_vliw_unit(const Model *model, Limit limit, double clocks) {
    Arena *scratch = model->work->scratch;
    const Gpu *gpu = model->gpu;
    double chip_clocks = clocks / wave_threads_on_chip(model); // for one thread
    switch (limit) {
    case LIMIT_ALU:
    case LIMIT_INTERPOLATION:
        return arena_printf(
            scratch, "%s × %d lanes ÷ %s", phrase_count(scratch, gpu->compute_units, "SIMD"),
            gpu->simd_lanes,
            phrase_count(scratch, chip_clocks * gpu->compute_units * gpu->simd_lanes, "bundle"));
    case LIMIT_FETCH:
        return arena_printf(scratch, "%d texture units ÷ %s", gpu->texture_units,
                            phrase_count(scratch, chip_clocks * gpu->texture_units, "fetch"));
    case LIMIT_WRITE:
        return arena_printf(scratch, "%d ROPs ÷ %s", gpu->rops,
                            phrase_count(scratch, chip_clocks * gpu->rops, "store"));
    default:
        return NULL;
    }
}

static const char *describe_unit(const Model *model, Limit limit, double clocks) {
    static const char *const spent_on[LIMIT_COUNT] = {
        [LIMIT_ALU] = "of vector work",  [LIMIT_SALU] = "of scalar work",
        [LIMIT_FETCH] = "for addresses", [LIMIT_WRITE] = "for addresses",
        [LIMIT_LDS] = "in local memory", [LIMIT_INTERPOLATION] = "of interpolation"};
    Arena *scratch = model->work->scratch;
    const Gpu *gpu = model->gpu;
    bool vliw = arch_is_vliw(gpu->target.arch);
    const char *text = vliw ? describe_vliw_unit(model, limit, clocks) : NULL;
    if (text)
        return text;
    if (limit == LIMIT_EXPORT)
        return arena_printf(
            scratch, "%d ROPs ÷ %s", gpu->rops,
            phrase_count(scratch, clocks / wave_threads_on_chip(model) * gpu->rops, "export"));
    bool on_simd = limit == LIMIT_ALU || limit == LIMIT_INTERPOLATION;
    int simds = on_simd ? model->facts->simds_per_unit / model->facts->compute_units_per_unit : 1;
    return arena_printf(
        scratch, "%s × %d threads ÷ %s %s",
        phrase_count(scratch, gpu->compute_units * simds, on_simd || vliw ? "SIMD" : "CU"),
        gpu->target.wave_size, phrase_count(scratch, clocks * simds, "clock"), spent_on[limit]);
}

static void show_limit(Model *model, Limit limit, double clocks) {
    Arena *scratch = model->work->scratch;
    const char *field = arena_printf(scratch, "limits.%s", limit_id(limit));
    const char *rate = phrase_rate(scratch, model->estimate->ceiling.limits[limit]);
    if (limit == LIMIT_BANDWIDTH) {
        double bytes = model->traffic.needed / model->work->grid.thread_count;
        show_working(model, field, "%s GB/s ÷ %s a thread = %s",
                     number(model, model->gpu->memory_gbps), phrase_count(scratch, bytes, "byte"),
                     rate);
        return;
    }
    double quads = limit == LIMIT_EXPORT ? 1 : quad_efficiency(model->work);
    show_working(model, field, "%s MHz × %s%s = %s", number(model, model->gpu->core_mhz),
                 describe_unit(model, limit, clocks * quads),
                 quads < 1 ? arena_printf(scratch, " × %.3g quad efficiency", quads) : "", rate);
}

static void show_summary(Model *model) {
    Arena *scratch = model->work->scratch;
    const Estimate *result = model->estimate;
    const Ceiling *ceiling = &result->ceiling;
    const char *rate = phrase_rate(scratch, ceiling->threads_per_second);
    if (!isnan(result->counts.packing) && result->counts.alu)
        show_working(model, "packing", "%s ÷ (%s × %d slots) = %.0f%%",
                     phrase_count(scratch, result->counts.alu_ops, "operation"),
                     phrase_count(scratch, result->counts.alu, "bundle"),
                     vliw_width(&model->work->program->target), 100 * result->counts.packing);
    show_working(model, "threads_per_second", "the lowest of the limits: %s", rate);
    show_working(model, "threads_per_clock", "%s ÷ %s MHz = %.2f", rate,
                 number(model, model->gpu->core_mhz), ceiling->threads_per_clock);
    show_working(model, "cycles.avg", "%d threads ÷ %s a clock = %.2f", ANALYZER_THREADS,
                 phrase_count(scratch, ANALYZER_THREADS / ceiling->cycles_avg, "thread"),
                 ceiling->cycles_avg);
    if (!isnan(ceiling->alu_tex_ratio))
        show_working(model, "alu_tex_ratio", "%s for fetch ÷ %s for the ALU = %.2f",
                     phrase_rate(scratch, ceiling->limits[LIMIT_FETCH]),
                     phrase_rate(scratch, ceiling->limits[LIMIT_ALU]), ceiling->alu_tex_ratio);
    show_working(model, "ceiling_seconds", "%s ÷ %s = %s",
                 phrase_count(scratch, model->work->grid.thread_count, "thread"), rate,
                 phrase_seconds(scratch, result->ceiling_seconds));
}

static void find_roofline(Model *model) {
    const Workload *work = model->work;
    const Gpu *gpu = model->gpu;
    Roofline *roofline = &model->estimate->roofline;
    // An operation is what a lane does in a slot: a multiply-add is one, and a dual pair two.
    for (int i = 0; i < work->program->instructions.count; i++) {
        const Instruction *instruction = &work->program->instructions.items[i];
        if (instruction->unit == UNIT_ALU && !(instruction->traits & TRAIT_PADDING))
            roofline->operations_per_thread +=
                instruction_frequency(work, i) * (instruction->cost == COST_DUAL ? 2 : 1);
    }
    roofline->bytes_per_thread = model->traffic.needed / work->grid.thread_count;
    roofline->peak_operations_per_second = gpu_peak_flops(gpu) / 2;
    roofline->peak_bytes_per_second = gpu->memory_gbps * 1e9;
}

void ceiling_find(Model *model) {
    Ceiling *ceiling = &model->estimate->ceiling;
    double threads = model->work->grid.thread_count;
    Cost busy = busy_clocks(model, model->total);
    for (Limit limit = 0; limit < LIMIT_COUNT; limit++) {
        double rate =
            limit == LIMIT_BANDWIDTH
                ? share_of(model->gpu->memory_gbps * 1e9 * threads, model->traffic.needed)
                : share_of(model->hertz * wave_threads_on_chip(model), busy.clocks[limit]);
        ceiling->limits[limit] = rate > 0 ? rate : NAN;
        if (rate > 0)
            show_limit(model, limit, busy.clocks[limit]);
        if (ceiling->limits[limit] < ceiling->limits[ceiling->bottleneck] * (1 - 1e-12))
            ceiling->bottleneck = limit;
    }
    ceiling->threads_per_second = ceiling->limits[ceiling->bottleneck];
    ceiling->threads_per_clock = ceiling->threads_per_second / model->hertz;
    ceiling->alu_tex_ratio = ceiling->limits[LIMIT_FETCH] / ceiling->limits[LIMIT_ALU];
    model->estimate->ceiling_seconds = threads / ceiling->threads_per_second;
    find_cycles(model);
    find_roofline(model);
    show_summary(model);
}
