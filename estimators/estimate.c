// The steps from a Program to its Estimates, in order.
#include "estimators/model.h"

#include <string.h>

const char *limit_id(Limit limit) {
    static const char *const ids[LIMIT_COUNT] = {"alu", "salu",      "fetch",         "write",
                                                 "lds", "bandwidth", "interpolation", "export"};
    return ids[limit];
}

const char *resource_id(Resource resource) {
    static const char *const ids[RESOURCE_COUNT] = {"gprs", "sgprs", "lds", "group_size"};
    return ids[resource];
}

void assume(Workload *work, Guess guess) {
    guesses_add(work->arena, &work->guesses, guess);
}

void show_working(Model *model, const char *field, const char *format, ...) {
    Arena *arena = model->work->arena;
    va_list arguments;
    va_start(arguments, format);
    ARRAY_PUSH(arena, &model->estimate->workings,
               (Working){arena_strdup(arena, field), arena_vprintf(arena, format, arguments)});
    va_end(arguments);
}

static bool prepare_workload(Workload *work, const Profile *profile, Diagnostics *diagnostics) {
    for (int i = 0; i < profile->guesses.count; i++)
        assume(work, profile->guesses.items[i]);
    for (int i = 0; i < work->program->assembly_branches.count; i++)
        assume(work,
               (Guess){GUESS_ASSEMBLY, .location = work->program->assembly_branches.items[i]});
    flow_find(work);
    return texels_choose(work, diagnostics);
}

static Estimate *start_estimate(const Workload *work) {
    Estimate *result = ARENA_NEW(work->arena, Estimate);
    result->counts = count_instructions(work->program);
    result->lds_bytes = work->lds_bytes;
    memcpy(result->global, work->grid.global, sizeof result->global);
    memcpy(result->local, work->grid.local, sizeof result->local);
    result->global_assumed = work->grid.global_assumed;
    result->local_assumed = work->grid.local_assumed;
    result->guesses = work->guesses;
    return result;
}

static Estimate *estimate_on(const Workload *work, const Gpu *gpu, Diagnostics *diagnostics) {
    const GenerationFacts *facts = generation_facts(gpu->generation);
    Model model = {.work = work,
                   .gpu = gpu,
                   .facts = facts,
                   .constants = constants_of(gpu->generation),
                   .estimate = start_estimate(work),
                   .hertz = gpu->core_mhz * 1e6,
                   .units = (double)gpu->compute_units / facts->compute_units_per_unit};
    if (!occupancy_find(&model, diagnostics))
        return NULL;
    costs_find(&model);
    traffic_find(&model);
    ceiling_find(&model);
    shares_find(&model);
    accesses_describe(&model);
    latency_find(&model);
    timing_find(&model);
    model.estimate->reason = reason_find(&model);
    counters_find(&model);
    return model.estimate;
}

Estimate **estimate(Arena *arena, const Program *program, const Profile *profile, GpuList gpus,
                    Diagnostics *diagnostics) {
    Estimate **estimates = ARENA_ARRAY(arena, Estimate *, gpus.count);
    Workload work = {.arena = arena,
                     .scratch = arena_create(),
                     .program = program,
                     .launch = profile->launch,
                     .grid = profile->grid,
                     .lds_bytes = profile->lds_bytes,
                     .probe = profile->slice ? profile : NULL};
    if (gpus.count && prepare_workload(&work, profile, diagnostics))
        for (int i = 0; i < gpus.count; i++)
            estimates[i] = estimate_on(&work, gpus.items[i], diagnostics);
    arena_destroy(work.scratch);
    return estimates;
}
