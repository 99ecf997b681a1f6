// What rcprof would show, under its names and in its units. Counts of instructions are for one
// wavefront, so a divergent one counts both arms of a branch.
#include "estimators/model.h"

#include <math.h>

static void add(Model *model, const char *name, double value) {
    ARRAY_PUSH(model->work->arena, &model->estimate->counters, (Counter){name, value});
}

// The part of the launch's time, in percent, for a unit that each wavefront keeps busy so long.
static double percent_busy(const Model *model, double clocks, double units) {
    double waves = model->work->grid.wave_count / quad_efficiency(model->work);
    return fmin(100, 100 * clocks * waves / units / (model->estimate->seconds * model->hertz));
}

static double lane_utilisation(const Model *model) {
    const Workload *work = model->work;
    double lanes = 0, shares = 0;
    for (int i = 0; i < work->program->instructions.count; i++) {
        lanes += model->estimate->weights[i].share * work->flow.lanes[work->flow.block_of[i]];
        shares += model->estimate->weights[i].share;
    }
    return shares > 0 ? fmin(100, 100 * lanes / shares / work->grid.wave_size) : 100;
}

static void add_terascale_counters(Model *model) {
    const Workload *work = model->work;
    double bundles = 0, slots = 0, fetches = flow_count(work, UNIT_FETCH, 0);
    for (int i = 0; i < work->program->instructions.count; i++) {
        bundles += starts_bundle(work->program, i) ? instruction_frequency(work, i) : 0;
        slots +=
            work->program->instructions.items[i].bundle >= 0 ? instruction_frequency(work, i) : 0;
    }
    add(model, "ALUInsts", bundles);
    add(model, "ALUPacking", 100 * share_of(slots, bundles * vliw_width(&work->program->target)));
    add(model, "ALUBusy",
        percent_busy(model, model->total.clocks[LIMIT_ALU], model->gpu->compute_units));
    if (fetches > 0)
        add(model, "ALUFetchRatio", bundles / fetches);
}

static void add_gcn_counters(Model *model) {
    const Workload *work = model->work;
    add(model, "VALUInsts", flow_count(work, UNIT_ALU, 0));
    add(model, "SALUInsts", flow_count(work, UNIT_SALU, 0));
    add(model, "SFetchInsts", flow_count(work, UNIT_SCALAR_MEMORY, 0));
    add(model, "FlatVMemInsts",
        flow_count(work, UNIT_FETCH, TRAIT_FLAT) + flow_count(work, UNIT_WRITE, TRAIT_FLAT));
    add(model, "SALUBusy",
        percent_busy(model, model->total.clocks[LIMIT_SALU], model->gpu->compute_units));
}

// The two stall counters are rough: the time that memory needs beyond what the addresses take,
// split between reads and writes by their bytes.
static void add_memory_counters(Model *model) {
    const Traffic *traffic = &model->traffic;
    const double *demands = model->timing.demands;
    double units = model->gpu->compute_units;
    double addressing = percent_busy(model, demands[DEMAND_TEXTURE], units);
    double in_memory = percent_busy(model, fmax(demands[DEMAND_MEMORY], demands[DEMAND_L2]), 1);
    double stalled = fmax(0, in_memory - addressing);
    double writing = share_of(traffic->written, traffic->read + traffic->written);
    add(model, "FetchSize", traffic->past_l2_read / 1024);
    add(model, "WriteSize", traffic->past_l2_written / 1024);
    if (traffic->past_l1 > 0)
        add(model, "CacheHit",
            100 *
                fmax(0, 1 - (traffic->past_l2_read + traffic->past_l2_written) / traffic->past_l1));
    add(model, "MemUnitBusy", addressing + stalled * (1 - writing));
    add(model, "MemUnitStalled", stalled * (1 - writing));
    add(model, "WriteUnitStalled", stalled * writing);
}

static double count_unless_flat(const Workload *work, Unit unit) {
    return flow_count(work, unit, 0) - flow_count(work, unit, TRAIT_FLAT);
}

void counters_find(Model *model) {
    const Workload *work = model->work;
    bool vliw = arch_is_vliw(model->gpu->target.arch);
    add(model, "Wavefronts", work->grid.wave_count);
    (vliw ? add_terascale_counters : add_gcn_counters)(model);
    add(model, "VFetchInsts", count_unless_flat(work, UNIT_FETCH));
    add(model, "VWriteInsts", count_unless_flat(work, UNIT_WRITE));
    add(model, "LDSInsts", flow_count(work, UNIT_LDS, 0));
    add(model, "VALUUtilization", lane_utilisation(model));
    add(model, "VALUBusy",
        percent_busy(model, model->total.clocks[LIMIT_ALU], model->gpu->compute_units));
    add_memory_counters(model);
    add(model, "LDSBankConflict",
        percent_busy(model, model->total.conflict_clocks,
                     model->units * model->facts->simds_per_unit));
    add(model, "KernelOccupancy", model->estimate->occupancy.percent);
    add(model, "ScratchRegs", ceil(work->program->scratch_bytes / (vliw ? 16.0 : 4.0)));
}
