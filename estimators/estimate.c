// The steps from a Program to its Estimates, in order.
#include "estimators/estimate.h"

#include "estimators/closed_form/closed_form.h"

#include <math.h>

static Workload workload_of(Arena *arena, const Program *program, const Profile *profile) {
    const Launch *launch = profile->launch;
    bool loses_pixels = program->kernel->stage == STAGE_PIXEL && launch->quad_efficiency > 0;
    Workload work = {program, profile, &profile->grid, frequencies_of(arena, program, profile),
                     .quad_efficiency = loses_pixels ? launch->quad_efficiency : 1};
    bool samples = instructions_run(&work, UNIT_FETCH, TRAIT_SAMPLES) > 0;
    work.texels = texel_sizes_of(arena, program, launch, samples);
    return work;
}

static Guesses all_guesses(Arena *arena, const Workload *work) {
    const Guesses lists[] = {work->profile->guesses, work->frequencies.guesses,
                             work->texels.guesses};
    Guesses guesses = {0};
    for (int list = 0; list < COUNT_OF(lists); list++)
        for (int i = 0; i < lists[list].count; i++)
            ARRAY_PUSH(arena, &guesses, lists[list].items[i]);
    Locations assembly = work->program->assembly_branches;
    for (int i = 0; i < assembly.count; i++)
        guesses_add(arena, &guesses, (Guess){GUESS_ASSEMBLY, .location = assembly.items[i]});
    return guesses;
}

// What is the same on every GPU.
static Estimate describe_launch(Arena *arena, const Workload *work) {
    const Grid *grid = work->grid;
    Estimate common = {.global_assumed = grid->global_assumed,
                       .local_assumed = grid->local_assumed,
                       .lds_bytes = work->profile->lds_bytes,
                       .quad_efficiency = work->quad_efficiency,
                       .guesses = all_guesses(arena, work),
                       .counts = count_instructions(work->program)};
    memcpy(common.global, grid->global, sizeof common.global);
    memcpy(common.local, grid->local, sizeof common.local);
    return common;
}

static bool estimate_on(Arena *arena, Arena *scratch, const Workload *work, const Gpu *gpu,
                        Estimate *result, Diagnostics *diagnostics) {
    const Program *program = work->program;
    result->occupancy = occupancy_of(arena, work, gpu);
    if (result->occupancy.waves == 0)
        return diagnose(diagnostics, DIAGNOSTIC_UNSUPPORTED, program->kernel->location,
                        "a group of %d threads, with %d registers each and %d bytes of local "
                        "memory, doesn't fit in a %s",
                        work->grid->group_threads, program->gprs, result->lds_bytes,
                        unit_name(gpu));
    double room = groups_at_once(work->grid, gpu, result->occupancy.waves);
    double resident_groups = fmax(1, fmin(room, work->grid->group_count));
    result->filled_share = fmin(1, work->grid->group_count / room);
    result->accesses = accesses_of(arena, work, gpu, resident_groups);

    Costs costs = costs_of(scratch, work, gpu);
    result->weights = weigh_instructions(arena, work, gpu, &costs);
    result->lines = weigh_lines(arena, scratch, program, result->weights);
    result->loops = weigh_loops(arena, scratch, work, &costs, result->weights);
    result->branches = weigh_branches(arena, scratch, work, result->weights);

    Traffic traffic = traffic_of(scratch, work, gpu, resident_groups);
    result->ceiling = ceiling_of(scratch, work, gpu, &costs, traffic.needed);
    result->roofline = roofline_of(work, gpu, traffic.needed);
    result->overheads = overheads_of(work->profile->launch, gpu, traffic.transferred);

    ExpectedTime time =
        expected_time(arena, scratch, work, gpu, &costs, &result->occupancy, resident_groups,
                      result->accesses, &traffic, result->ceiling.seconds);
    result->seconds = time.seconds;
    result->full_quad_seconds = time.full_quad_seconds;
    result->full_occupancy_seconds = time.full_occupancy_seconds;
    result->reason = time.reason;
    result->time_arithmetic = time.arithmetic;
    result->counters = counters_of(arena, work, gpu, &costs, result->weights, &result->occupancy,
                                   time.seconds, &time.memory);
    return true;
}

Estimate **estimate(Arena *arena, const Program *program, const Profile *profile, GpuList gpus,
                    Diagnostics *diagnostics) {
    Estimate **estimates = ARENA_ARRAY(arena, Estimate *, gpus.count);
    if (!texel_formats_check(profile->launch, diagnostics))
        return estimates;
    Arena *scratch = arena_create();
    Workload work = workload_of(scratch, program, profile);
    Estimate common = describe_launch(arena, &work);
    for (int i = 0; i < gpus.count; i++) {
        Estimate *result = arena_copy(arena, &common, sizeof common);
        Gpu *gpu = arena_copy(arena, gpus.items[i], sizeof *gpu);
        gpu->target.wave_size = program->target.wave_size; // which may be the kernel's own
        if (estimate_on(arena, scratch, &work, gpu, result, diagnostics))
            estimates[i] = result;
    }
    arena_destroy(scratch);
    return estimates;
}
