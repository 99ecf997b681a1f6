#include "estimators/counters.h"

#include <math.h>

typedef struct {
    Arena *arena;
    Counters counters;
} CounterList;

static void add(CounterList *list, const char *name, double value) {
    ARRAY_PUSH(list->arena, &list->counters, (Counter){name, value});
}

// Unlike fmin(), it keeps a NAN.
static double at_most_all(double percent) {
    return percent > 100 ? 100 : percent;
}

static double lane_utilisation(const Workload *work, const InstructionWeight *weights) {
    double lanes = 0, shares = 0;
    for (int i = 0; i < work->program->instructions.count; i++) {
        lanes += weights[i].share * instruction_lanes(work, i);
        shares += weights[i].share;
    }
    return shares > 0 ? fmin(100, 100 * lanes / shares / work->grid->wave_size) : 100;
}

static void add_bundle_counters(CounterList *list, const Workload *work) {
    const Program *program = work->program;
    double bundles = 0, slots = 0, fetches = instructions_run(work, UNIT_FETCH, 0);
    for (int i = 0; i < program->instructions.count; i++) {
        bundles += starts_bundle(program, i) ? instruction_frequency(work, i) : 0;
        slots += program->instructions.items[i].bundle >= 0 ? instruction_frequency(work, i) : 0;
    }
    add(list, "ALUInsts", bundles);
    add(list, "ALUPacking", 100 * share_of(slots, bundles * vliw_width(&program->target)));
    if (fetches > 0)
        add(list, "ALUFetchRatio", bundles / fetches);
}

static void add_instruction_counters(CounterList *list, const Workload *work) {
    double flat_reads = instructions_run(work, UNIT_FETCH, TRAIT_FLAT);
    double flat_writes = instructions_run(work, UNIT_WRITE, TRAIT_FLAT);
    if (arch_is_vliw(work->program->target.arch)) {
        add_bundle_counters(list, work);
    } else {
        add(list, "VALUInsts", instructions_run(work, UNIT_ALU, 0));
        add(list, "SALUInsts", instructions_run(work, UNIT_SALU, 0));
        add(list, "SFetchInsts", instructions_run(work, UNIT_SCALAR_MEMORY, 0));
        add(list, "FlatVMemInsts", flat_reads + flat_writes);
    }
    add(list, "VFetchInsts", instructions_run(work, UNIT_FETCH, 0) - flat_reads);
    add(list, "VWriteInsts", instructions_run(work, UNIT_WRITE, 0) - flat_writes);
    add(list, "LDSInsts", instructions_run(work, UNIT_LDS, 0));
}

static void add_memory_counters(CounterList *list, const MemoryActivity *memory) {
    double missed_bytes = memory->read_bytes + memory->written_bytes;
    add(list, "FetchSize", memory->read_bytes / 1024);
    add(list, "WriteSize", memory->written_bytes / 1024);
    if (memory->l2_bytes > 0)
        add(list, "CacheHit", 100 * fmax(0, 1 - missed_bytes / memory->l2_bytes));
    add(list, "MemUnitBusy", 100 * (memory->addressing + memory->read_stalls));
    add(list, "MemUnitStalled", 100 * memory->read_stalls);
    add(list, "WriteUnitStalled", 100 * memory->write_stalls);
}

Counters counters_of(Arena *arena, const Workload *work, const Gpu *gpu, const Costs *costs,
                     const InstructionWeight *weights, const Occupancy *occupancy, double seconds,
                     const MemoryActivity *memory) {
    const UnitClocks *total = &costs->total;
    bool vliw = arch_is_vliw(gpu->target.arch);
    // The part of the time that a clock of a compute unit comes to, if every wavefront takes one.
    double percent = 100 * work->grid->wave_count / work->quad_efficiency / gpu->compute_units /
                     (seconds * gpu->core_mhz * 1e6);
    CounterList list = {.arena = arena};
    add(&list, "Wavefronts", work->grid->wave_count);
    add_instruction_counters(&list, work);
    add(&list, "VALUUtilization", lane_utilisation(work, weights));
    add(&list, "VALUBusy", at_most_all(percent * total->clocks[LIMIT_ALU]));
    add(&list, vliw ? "ALUBusy" : "SALUBusy",
        at_most_all(percent * total->clocks[vliw ? LIMIT_ALU : LIMIT_SALU]));
    add_memory_counters(&list, memory);
    add(&list, "LDSBankConflict",
        at_most_all(percent * total->conflict_clocks / simds_per_compute_unit(gpu)));
    add(&list, "KernelOccupancy", occupancy->percent);
    add(&list, "ScratchRegs", ceil(work->program->scratch_bytes / (vliw ? 16.0 : 4.0)));
    return list.counters;
}
