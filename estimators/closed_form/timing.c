// The expected time. The groups pass through the GPU in rounds. A round lasts until the busiest
// unit has served all its wavefronts, and no less than one wavefront takes by itself. Nor can
// the launch end before its longest wavefront does.
#include "estimators/closed_form/model.h"

#include <math.h>

// The greater of the two, and a little more when they are close.
static double overlap(double a, double b, double sharpness) {
    double greater = fmax(a, b);
    return greater * pow(1 + pow(share_of(fmin(a, b), greater), sharpness), 1 / sharpness);
}

static bool takes_slow_path(const Workload *work, const Instruction *instruction) {
    const AccessProfile *access = profile_access(work->profile, instruction->ir_access);
    if (instruction->traits & (TRAIT_IMAGE | TRAIT_SCRATCH))
        return instruction->traits & TRAIT_ATOMIC;
    return instruction->traits & TRAIT_SLOW_PATH ||
           (access && access->region >= 0 &&
            work->profile->regions.items[access->region].has_slow_store);
}

static void add_store(Model *model, int index) {
    const Workload *work = model->work;
    const Instruction *instruction = &work->program->instructions.items[index];
    Timing *timing = &model->timing;
    double frequency = instruction_frequency(work, index);
    double lanes = work->frequencies.lanes[work->frequencies.block_of[index]];
    if (arch_is_vliw(model->gpu->target.arch)) {
        bool slow = takes_slow_path(work, instruction);
        timing->slow_stores += slow ? frequency : 0;
        timing->demands[DEMAND_STORE_PATH] +=
            frequency * lanes * (slow ? SLOW_STORE_CLOCKS : FAST_STORE_CLOCKS) / model->gpu->rops;
    }
    const AccessProfile *access = profile_access(work->profile, instruction->ir_access);
    if (access && access->kind == ACCESS_ATOMIC) {
        // Atomics on one address take turns. Different lines go to different channels.
        double lines = access->region < 0 ? INFINITY
                                          : work->profile->regions.items[access->region].bytes /
                                                model->facts->l1_line_bytes;
        double channels = fmax(1, fmin(gpu_memory_channels(model->gpu), lines));
        timing->demands[DEMAND_ATOMICS] +=
            frequency * ATOMIC_CLOCKS * fmax(access->conflict, access->lines) / channels;
    }
}

static void find_memory_demands(Model *model) {
    const Traffic *traffic = &model->traffic;
    double *demands = model->timing.demands, waves = model->work->grid->wave_count;
    double writing = share_of(traffic->written, traffic->read + traffic->written);
    double efficiency =
        model->constants->memory_efficiency / (1 + TURNAROUND_COST * 4 * writing * (1 - writing));
    double bytes_per_clock = model->gpu->memory_gbps * 1e9 * efficiency / model->hertz;
    model->timing.memory_efficiency = efficiency;
    double in_memory = traffic->read + traffic->written + traffic->crowding;
    double in_last_level =
        (traffic->past_l2_read + traffic->past_l2_written) / LAST_LEVEL_CACHE_SPEED;
    demands[DEMAND_MEMORY] = in_memory / bytes_per_clock / waves;
    if (model->gpu->last_level_cache_mib)
        demands[DEMAND_LAST_CACHE] = in_last_level / bytes_per_clock / waves;
    demands[DEMAND_L2] = traffic->past_l1 / waves /
                         (gpu_memory_channels(model->gpu) * model->facts->l2_bytes_per_clock);
}

static void find_demands(Model *model) {
    const Workload *work = model->work;
    const UnitClocks *total = &model->total;
    double *demands = model->timing.demands;
    demands[DEMAND_ALU] =
        fmax(total->clocks[LIMIT_ALU], total->side_clocks) / model->constants->alu_efficiency;
    demands[DEMAND_SALU] = total->clocks[LIMIT_SALU];
    demands[DEMAND_LDS] =
        (total->clocks[LIMIT_LDS] - total->conflict_clocks) / model->constants->lds_efficiency +
        total->conflict_clocks;
    if (arch_is_vliw(model->gpu->target.arch)) // there a conflict stalls the ALU for everyone
        demands[DEMAND_ALU] += total->conflict_clocks;
    for (int i = 0; i < work->program->instructions.count; i++) {
        demands[DEMAND_TEXTURE] += instruction_frequency(work, i) * texture_clocks(model, i);
        if (work->program->instructions.items[i].unit == UNIT_WRITE)
            add_store(model, i);
    }
    find_memory_demands(model);
    demands[DEMAND_EXPORT] = total->clocks[LIMIT_EXPORT] / model->gpu->compute_units;
    if (work->program->kernel->stage != STAGE_PIXEL)
        demands[DEMAND_DISPATCH] = work->grid->wave_size / DISPATCHED_THREADS_PER_CLOCK /
                                   ceil(model->units / UNITS_PER_DISPATCHER);
}

// With `unit_groups` on the busiest unit and `chip_groups` in all. Where pixels fill only `quads`
// of their quads, the helper pixels take the units' time but neither memory's nor the ROPs'.
static Round time_round(const Model *model, double unit_groups, double chip_groups, double quads) {
    const Timing *timing = &model->timing;
    int group_waves = model->work->grid->group_waves;
    Round round = {0};
    double group_busy = 0;
    for (Demand demand = 0; demand < DEMAND_COUNT; demand++) {
        bool in_unit = demand < DEMAND_MEMORY;
        double each = timing->demands[demand] * group_waves;
        each = in_unit ? each / model->facts->compute_units_per_unit : each * quads;
        double clocks = each * (in_unit ? unit_groups : chip_groups);
        round.busy_clocks = overlap(round.busy_clocks, clocks, OVERLAP_SHARPNESS);
        group_busy = fmax(group_busy, in_unit ? each : 0);
        round.demands[demand] = clocks;
        if (clocks > round.demands[round.busiest])
            round.busiest = demand;
    }
    const double *delays = timing->delays;
    double running = delays[DELAY_ISSUE] + delays[DELAY_DEPENDENCY] + delays[DELAY_CONTROL];
    double waiting = delays[DELAY_MEMORY] + delays[DELAY_LDS] + delays[DELAY_BARRIER];
    // Barriers keep a group's wavefronts in step: they wait together, and then all want the ALU.
    if (delays[DELAY_BARRIER] > 0)
        running = fmax(running, group_busy);
    round.alone_clocks = running + waiting;
    // How far the two get in each other's way depends on how much of the time is spent waiting.
    double sharp = fmax(round.busy_clocks, round.alone_clocks);
    double soft = overlap(round.busy_clocks, round.alone_clocks, HIDING_SHARPNESS);
    round.clocks = sharp + (soft - sharp) * share_of(waiting, round.alone_clocks);
    return round;
}

static Rounds time_launch(const Model *model, double resident_groups, double quads) {
    double groups = model->work->grid->group_count / quads;
    double busiest_groups = ceil(groups / model->units);
    double at_once = fmin(busiest_groups, ceil(resident_groups / model->units));
    double full_rounds = floor(busiest_groups / at_once),
           rest = busiest_groups - full_rounds * at_once;
    double chip_groups = fmin(groups, at_once * model->units);
    double last_groups = fmax(0, groups - full_rounds * chip_groups);
    if (rest == 0) // the last of the full rounds may leave some units short
        chip_groups = groups / full_rounds;
    Round full = time_round(model, at_once, chip_groups, quads);
    double clocks = full_rounds * full.clocks;
    if (rest > 0)
        clocks += time_round(model, rest, last_groups, quads).clocks;
    double tail = fmax(1, model->timing.longest_clocks / clocks);
    return (Rounds){.seconds = tail * clocks / model->hertz + START_SECONDS,
                    .tail = tail,
                    .even_seconds = full.clocks * groups / (at_once * model->units) / model->hertz,
                    .rounds = busiest_groups / at_once,
                    .round_waves = at_once * model->work->grid->group_waves,
                    .round = full};
}

const char *demand_name(Demand demand) {
    static const char *const names[DEMAND_COUNT] = {"the ALU",          "the scalar unit",
                                                    "the texture unit", "local memory",
                                                    "memory",           "the last-level cache",
                                                    "the L2 cache",     "the path for stores",
                                                    "atomics",          "the ROPs",
                                                    "the dispatcher"};
    return names[demand];
}

static const char *time_arithmetic(Arena *arena, const Model *model) {
    Arena *scratch = model->scratch;
    const Rounds *schedule = &model->timing.schedule;
    const char *longest =
        schedule->tail > 1
            ? arena_printf(scratch, ", but the longest %s",
                           figure_number(scratch, round(model->timing.longest_clocks)))
            : "";
    return arena_printf(
        arena,
        "%s of %s a %s; in a round, %s needs %s and a wavefront by itself %s%s; with %s "
        "to start: %s",
        figure_counted(scratch, schedule->rounds, "round"),
        figure_counted(scratch, schedule->round_waves, "wavefront"), unit_name(model->gpu),
        demand_name(schedule->round.busiest),
        figure_counted(scratch, round(schedule->round.busy_clocks), "clock"),
        figure_number(scratch, round(schedule->round.alone_clocks)), longest,
        figure_seconds(scratch, START_SECONDS), figure_seconds(scratch, model->seconds));
}

// The stalls are rough: the time that memory needs beyond what the addresses take, split between
// reads and writes by their bytes.
static MemoryActivity memory_activity(const Model *model) {
    const Traffic *traffic = &model->traffic;
    const double *demands = model->timing.demands;
    double share = model->work->grid->wave_count / model->work->quad_efficiency /
                   (model->seconds * model->hertz);
    double addressing = fmin(1, share * demands[DEMAND_TEXTURE] / model->gpu->compute_units);
    double in_memory = fmin(1, share * fmax(demands[DEMAND_MEMORY], demands[DEMAND_L2]));
    double stalled = fmax(0, in_memory - addressing);
    double writing = share_of(traffic->written, traffic->read + traffic->written);
    return (MemoryActivity){traffic->past_l1, traffic->past_l2_read,   traffic->past_l2_written,
                            addressing,       stalled * (1 - writing), stalled * writing};
}

ExpectedTime expected_time(Arena *arena, Arena *scratch, const Workload *work, const Gpu *gpu,
                           const Costs *costs, const Occupancy *occupancy, double resident_groups,
                           Accesses accesses, const Traffic *traffic, double ceiling_seconds) {
    Model model = {scratch,
                   work,
                   gpu,
                   generation_facts(gpu->generation),
                   constants_of(gpu->generation),
                   gpu->core_mhz * 1e6,
                   unit_count(gpu),
                   resident_groups,
                   costs->each,
                   costs->total,
                   occupancy,
                   accesses,
                   *traffic,
                   .ceiling_seconds = ceiling_seconds};
    double quads = work->quad_efficiency;
    latency_find(&model);
    find_demands(&model);
    model.timing.schedule = time_launch(&model, resident_groups, quads);
    model.seconds = fmax(model.timing.schedule.seconds, ceiling_seconds);
    double most_groups = groups_at_once(work->grid, gpu, occupancy->max_waves);
    double when_full = time_launch(&model, most_groups, quads).seconds;
    double without_helpers =
        quads < 1 ? time_launch(&model, resident_groups, 1).seconds : model.seconds;
    return (ExpectedTime){
        .seconds = model.seconds,
        .full_quad_seconds = work->program->kernel->stage == STAGE_PIXEL ? without_helpers : NAN,
        .full_occupancy_seconds = fmax(ceiling_seconds, fmin(when_full, model.seconds)),
        .reason = arena_strdup(arena, reason_find(&model)),
        .arithmetic = time_arithmetic(arena, &model),
        .memory = memory_activity(&model)};
}
