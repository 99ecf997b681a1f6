// Divides a launch into groups and wavefronts, starts each thread with its registers, and runs one
// group after another.
#include "isa/vliw/emulator/state.h"
#include "isa/vliw/machine/nesting.h"

#include <inttypes.h>

enum { QUAD_LANES = 4, SYSTEM_GPRS = 3 };

typedef struct {
    EmulatedWave *waves;
    int count;
} EmulatedGroup;

static void poison(void *memory, size_t bytes) {
    uint32_t *words = memory;
    for (size_t i = 0; i < bytes / sizeof *words; i++)
        words[i] = VLIW_POISON;
}

static size_t scratch_bytes_of_wave(const VliwProgram *program) {
    return (size_t)round_up(program->scratch_bytes, 4) * MAX_LANES;
}

static EmulatedGroup create_group(Emulator *machine, int wave_count) {
    VliwNesting nesting = vliw_nesting(machine->arena, machine->program);
    int depth = 0;
    for (int i = 0; i <= machine->program->code.count; i++)
        depth = max_int(depth, nesting.before[i].pushes + nesting.before[i].loops);
    EmulatedGroup group = {ARENA_ARRAY(machine->arena, EmulatedWave, wave_count), wave_count};
    for (EmulatedWave *wave = group.waves; wave < group.waves + wave_count; wave++) {
        wave->stack = ARENA_ARRAY(machine->arena, StackEntry, depth);
        wave->gprs = arena_alloc(machine->arena, max_int(machine->gpr_count, SYSTEM_GPRS),
                                 sizeof *wave->gprs);
        wave->scratch = arena_alloc(machine->arena, scratch_bytes_of_wave(machine->program), 1);
    }
    return group;
}

static void reset_wave(Emulator *machine, EmulatedWave *wave, int lane_count) {
    wave->status = WAVE_RUNNING;
    wave->next_cf = wave->next_bundle = wave->depth = 0;
    wave->lane_count = lane_count;
    wave->present = wave->real = wave->active = UINT64_MAX >> (MAX_LANES - lane_count);
    wave->broken = wave->continued = 0;
    poison(wave->gprs, sizeof *wave->gprs * (size_t)machine->gpr_count);
    poison(wave->scratch, scratch_bytes_of_wave(machine->program) / MAX_LANES * (size_t)lane_count);
    machine->run->counts.wavefronts++;
}

static void set_register(EmulatedWave *wave, int gpr, int lane, const uint32_t *values, int count) {
    for (int channel = 0; channel < count; channel++)
        wave->gprs[gpr][channel][lane] = values[channel];
}

// The hardware lets a barrier pass when the others have ended, but the languages don't allow it.
static void warn_of_divergent_barrier(Emulator *machine, EmulatedGroup group) {
    const EmulatedWave *waiting = group.waves;
    while (waiting->status != WAVE_AT_BARRIER)
        waiting++;
    const VliwBundle *barrier =
        &machine->program->code.items[waiting->next_cf].bundles.items[waiting->next_bundle - 1];
    for (const EmulatedWave *wave = group.waves;
         wave < group.waves + group.count && !machine->warned_of_barrier; wave++) {
        ExecMask absent = wave->status == WAVE_DONE ? wave->present : wave->present & ~wave->active;
        machine->warned_of_barrier = absent != 0;
        if (absent)
            machine_report(
                machine, DIAGNOSTIC_WARNING,
                &(EmulatedAccess){wave, take_lane(&absent), barrier->ops[0].location, false},
                "doesn't reach this barrier, though others of its group do");
    }
}

static bool run_group(Emulator *machine, EmulatedGroup group) {
    machine->steps = 0;
    for (;;) {
        int running = 0, waiting = 0;
        for (EmulatedWave *wave = group.waves; wave < group.waves + group.count; wave++) {
            if (!run_wave(machine, wave))
                return false;
            running += wave->status == WAVE_RUNNING;
            waiting += wave->status == WAVE_AT_BARRIER;
        }
        if (running)
            continue;
        if (!waiting)
            return true;
        warn_of_divergent_barrier(machine, group);
        for (EmulatedWave *wave = group.waves; wave < group.waves + group.count; wave++)
            wave->status = wave->status == WAVE_DONE ? WAVE_DONE : WAVE_RUNNING;
    }
}

// Steps a position through a box, x first. Returns false once it is back at the origin.
static bool advance(uint32_t position[3], const uint32_t sizes[3]) {
    for (int i = 0; i < 3; i++) {
        if (++position[i] < sizes[i])
            return true;
        position[i] = 0;
    }
    return false;
}

static void start_compute_group(Emulator *machine, EmulatedGroup group, const uint32_t group_id[3],
                                int threads) {
    const VliwLaunch *launch = machine->launch;
    int wave_size = machine->program->target.wave_size;
    uint32_t local_id[3] = {0};
    for (int i = 0; i < machine->local.regions.count; i++)
        poison(machine->local.regions.items[i].bytes,
               round_up(machine->local.regions.items[i].size, 4));
    for (int i = 0; i < group.count; i++) {
        EmulatedWave *wave = &group.waves[i];
        reset_wave(machine, wave, min_int(wave_size, threads - i * wave_size));
        for (int lane = 0; lane < wave->lane_count; lane++, advance(local_id, launch->local)) {
            set_register(wave, 0, lane, local_id, 3);
            set_register(wave, 1, lane, group_id, 3);
            for (int axis = 0; axis < 3; axis++)
                wave->ids[lane][axis] =
                    launch->offset[axis] + group_id[axis] * launch->local[axis] + local_id[axis];
        }
    }
}

static bool run_compute(Emulator *machine) {
    const VliwLaunch *launch = machine->launch;
    int threads = (int)(launch->local[0] * launch->local[1] * launch->local[2]);
    EmulatedGroup group =
        create_group(machine, (int)divide_up(threads, machine->program->target.wave_size));
    uint32_t group_id[3] = {0}, group_counts[3];
    for (int i = 0; i < 3; i++)
        group_counts[i] = launch->global[i] / launch->local[i];
    do {
        start_compute_group(machine, group, group_id, threads);
        if (!run_group(machine, group))
            return false;
    } while (advance(group_id, group_counts));
    return true;
}

// One triangle covers the target, so the barycentrics are the pixel's place in it, from 0 to 1.
static void start_pixel(const VliwLaunch *launch, EmulatedWave *wave, int lane, int64_t quad) {
    int64_t quads_in_row = divide_up(launch->global[0], 2);
    uint32_t *id = wave->ids[lane];
    id[0] = (uint32_t)(quad % quads_in_row * 2 + (lane & 1));
    id[1] = (uint32_t)(quad / quads_in_row * 2 + (lane >> 1 & 1));
    float x = (float)id[0] + 0.5F, y = (float)id[1] + 0.5F;
    set_register(wave, 0, lane,
                 (uint32_t[]){float_bits(x / (float)launch->global[0]),
                              float_bits(y / (float)launch->global[1])},
                 2);
    set_register(wave, 1, lane, (uint32_t[]){float_bits(x), float_bits(y), 0, float_bits(1)}, 4);
    set_register(wave, 2, lane, (uint32_t[]){float_bits(1), 0, 0}, 3);
    if (id[0] >= launch->global[0] || id[1] >= launch->global[1])
        wave->real &= ~((ExecMask)1 << lane);
}

static void start_vertex(EmulatedWave *wave, int lane, int64_t vertex) {
    wave->ids[lane][0] = wave->gprs[0][0][lane] = (uint32_t)vertex;
    wave->gprs[0][3][lane] = 0;
}

static bool run_graphics(Emulator *machine, Arena *arena) {
    const VliwLaunch *launch = machine->launch;
    const Kernel *kernel = machine->program->kernel;
    VliwRun *run = machine->run;
    bool is_pixel = kernel->stage == STAGE_PIXEL;
    int64_t width = launch->global[0], items = width * launch->global[1];
    int64_t lanes = is_pixel ? round_up(width, 2) * round_up(launch->global[1], 2) : items;
    if (items > VLIW_MAX_MEMORY_BYTES / VLIW_CONSTANT_BYTES / max_int(1, kernel->outputs.count))
        return diagnose(machine->diagnostics, DIAGNOSTIC_LIMIT, kernel->location,
                        "the outputs of %" PRId64
                        " threads take more than the emulator's limit of 1 GiB",
                        items);
    run->outputs = arena_alloc(arena, kernel->outputs.count, sizeof *run->outputs);
    for (int i = 0; i < kernel->outputs.count; i++)
        run->outputs[i] = arena_alloc(arena, items, sizeof **run->outputs);
    run->discarded = ARENA_ARRAY(arena, bool, items);
    EmulatedGroup group = create_group(machine, 1);
    EmulatedWave *wave = group.waves;
    int wave_size = machine->program->target.wave_size;
    for (int64_t first = 0; first < lanes; first += wave_size) {
        reset_wave(machine, wave, (int)(lanes - first < wave_size ? lanes - first : wave_size));
        for (int lane = 0; lane < wave->lane_count; lane++) {
            if (is_pixel)
                start_pixel(launch, wave, lane, (first + lane) / QUAD_LANES);
            else
                start_vertex(wave, lane, first + lane);
        }
        ExecMask covered = wave->real;
        if (!run_group(machine, group))
            return false;
        for (ExecMask killed = covered & ~wave->real; killed;) {
            const uint32_t *id = wave->ids[take_lane(&killed)];
            run->discarded[id[1] * width + id[0]] = true;
        }
    }
    return true;
}

static bool can_run(const VliwProgram *program, const VliwLaunch *launch,
                    Diagnostics *diagnostics) {
    int64_t threads = round_up(launch->local[0] * launch->local[1] * launch->local[2], MAX_LANES);
    if (program->opaque)
        return diagnose(diagnostics, DIAGNOSTIC_ERROR, program->opaque_location,
                        "a listing with %s can be analysed, but not emulated", program->opaque);
    if (threads * program->scratch_bytes > VLIW_MAX_MEMORY_BYTES)
        return diagnose(diagnostics, DIAGNOSTIC_LIMIT, program->kernel->location,
                        "a group's private memory takes more than the emulator's limit of 1 GiB");
    return true;
}

bool vliw_emulate(Arena *arena, const VliwProgram *program, const VliwLaunch *launch, VliwRun *run,
                  Diagnostics *diagnostics) {
    *run = (VliwRun){0};
    Emulator machine = {.arena = arena_create(),
                        .program = program,
                        .launch = launch,
                        .run = run,
                        .diagnostics = diagnostics,
                        .gpr_count = vliw_gpr_count(program)};
    Stage stage = program->kernel->stage;
    bool ran = can_run(program, launch, diagnostics) && machine_map_memory(&machine) &&
               (stage == STAGE_PIXEL || stage == STAGE_VERTEX ? run_graphics(&machine, arena)
                                                              : run_compute(&machine));
    arena_destroy(machine.arena);
    return ran;
}

static bool stays_in_registers(const VliwProgram *program, Diagnostics *diagnostics) {
    for (int i = 0; i < program->code.count; i++) {
        const VliwCf *cf = &program->code.items[i];
        if (cf->kind == CF_TEX || cf->kind == CF_EXPORT || cf->kind == CF_CALL_FS ||
            vliw_cf_is_store(cf->kind))
            return diagnose(diagnostics, DIAGNOSTIC_ERROR, cf->location,
                            "only a listing that works on registers alone can be compared with an "
                            "expression, and this is a fetch, a store or an export");
    }
    return true;
}

static bool run_on_registers(Emulator *machine, const uint32_t *operands, uint32_t *results) {
    const VliwProgram *program = machine->program;
    EmulatedGroup group = create_group(machine, 1);
    EmulatedWave *wave = group.waves;
    reset_wave(machine, wave, program->target.wave_size);
    for (int lane = 0; lane < wave->lane_count; lane++)
        for (int i = 0; i < program->operands.count; i++) {
            VliwNamedRegister place = program->operands.items[i];
            wave->gprs[place.gpr][place.channel][lane] = *operands++;
        }
    if (!run_group(machine, group))
        return false;
    for (int lane = 0; lane < wave->lane_count; lane++)
        for (int i = 0; i < program->results.count; i++) {
            VliwNamedRegister place = program->results.items[i];
            *results++ = wave->gprs[place.gpr][place.channel][lane];
        }
    return true;
}

bool vliw_emulate_on_registers(const VliwProgram *program, const uint32_t *operands,
                               uint32_t *results, Diagnostics *diagnostics) {
    enum { MAX_STEPS = 100000 };
    uint32_t threads = (uint32_t)program->target.wave_size;
    VliwLaunch launch = {{threads, 1, 1}, {threads, 1, 1}, .dimensions = 1, .max_steps = MAX_STEPS};
    VliwProgram bare = *program;
    bare.kernel = &(Kernel){program->kernel->name, program->kernel->location, LANGUAGE_ISA,
                            .stage = STAGE_COMPUTE};
    Emulator machine = {.arena = arena_create(),
                        .program = &bare,
                        .launch = &launch,
                        .run = &(VliwRun){0},
                        .diagnostics = diagnostics,
                        .gpr_count = VLIW_MAX_GPRS};
    bool ran = stays_in_registers(program, diagnostics) && can_run(program, &launch, diagnostics) &&
               machine_map_memory(&machine) && run_on_registers(&machine, operands, results);
    arena_destroy(machine.arena);
    return ran;
}
