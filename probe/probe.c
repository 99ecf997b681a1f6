// The probe's steps, in order.
#include "probe/probe.h"

#include "probe/arguments/guessing.h"
#include "probe/conclude.h"
#include "probe/guess_records.h"
#include "probe/measure/footprint.h"
#include "probe/measure/trial.h"

static bool size_local_memory(Arena *arena, const Program *program, const ObjectContents *contents,
                              Profile *profile, Diagnostics *diagnostics) {
    const Kernel *kernel = program->kernel;
    int64_t bytes = program->lds_bytes;
    for (int i = 0; i < kernel->arguments.count; i++) {
        const Argument *argument = &kernel->arguments.items[i];
        if (argument->kind != ARGUMENT_LOCAL)
            continue;
        if (!contents[i].bytes && !named_value(profile->launch->arguments, argument->name))
            guesses_add(arena, &profile->guesses,
                        (Guess){GUESS_LOCAL_MEMORY, .name = argument->name});
        bytes += contents[i].bytes;
    }
    profile->lds_bytes = (int)bytes;
    return bytes <= program->target.max_lds_bytes ||
           diagnose(diagnostics, DIAGNOSTIC_UNSUPPORTED, kernel->location,
                    "a group needs %lld bytes of local memory, and this chip allows %d",
                    (long long)bytes, program->target.max_lds_bytes);
}

static bool has_unreached_loop(const Profile *profile) {
    for (int loop = 0; loop < profile->loops.count; loop++)
        if (profile->loops.items[loop].trips == 0)
            return true;
    return false;
}

static void run_slice(Arena *arena, const Kernel *kernel, const ObjectContents *contents,
                      Profile *profile) {
    Plan *plan =
        plan_create(arena, kernel, profile->slice, profile->launch, contents, &profile->grid);
    guess_inputs(arena, plan);
    profile->plan = plan;
    profile->grid = plan->grid;

    Arena *scratch = arena_create();
    Runner *runner = runner_create(scratch, plan);
    Patterns patterns =
        patterns_create(scratch, &runner->state, profile->line_bytes, profile->lds_banks);
    LaunchSample sample = sample_launch(runner, &patterns);
    conclude_counts(arena, profile, &sample, &patterns);
    footprint_find(profile, &patterns, runner->state.blocks);
    conclude_branches(profile, &runner->state, &sample.mean);
    record_guesses(arena, profile, &sample.mean, &patterns);
    if (has_unreached_loop(profile))
        conclude_unreached_loops(profile, trial_of_unlikely_paths(runner, profile->typical_group));
    arena_destroy(scratch);
}

const Profile *probe(Arena *arena, const Program *program, const Launch *launch, const Gpu *gpu,
                     Diagnostics *diagnostics) {
    Profile *profile = ARENA_NEW(arena, Profile);
    *profile = (Profile){.launch = launch,
                         .slice = program->slice,
                         .line_bytes = generation_facts(gpu->generation)->l1_line_bytes,
                         .lds_banks = gpu->lds_banks};
    const ObjectContents *contents =
        contents_read(arena, program->kernel, program->slice, launch, diagnostics);
    if (!contents || !grid_choose(program, launch, &profile->grid, diagnostics) ||
        !size_local_memory(arena, program, contents, profile, diagnostics))
        return NULL;
    if (program->slice)
        run_slice(arena, program->kernel, contents, profile);
    grid_record_guesses(arena, program->kernel, launch, &profile->grid, &profile->guesses);
    return profile;
}

bool profile_serves(const Profile *profile, const Program *program, const Gpu *gpu) {
    return program->slice && profile->slice == program->slice &&
           profile->grid.wave_size == program->target.wave_size &&
           profile->lds_bytes <= program->target.max_lds_bytes &&
           profile->line_bytes == generation_facts(gpu->generation)->l1_line_bytes &&
           profile->lds_banks == gpu->lds_banks;
}
