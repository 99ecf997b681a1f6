// The probe's steps, in order.
#include "probe/probe.h"

#include "probe/data.h"
#include "probe/wave.h"

static bool size_local_memory(Arena *arena, const Program *program, Profile *profile,
                              Diagnostics *diagnostics) {
    const Kernel *kernel = program->kernel;
    int most = program->target.max_lds_bytes;
    profile->lds_bytes = program->lds_bytes;
    for (int i = 0; i < kernel->arguments.count && profile->lds_bytes <= most; i++) {
        const Argument *argument = &kernel->arguments.items[i];
        if (argument->kind != ARGUMENT_LOCAL)
            continue;
        const char *value = named_value(profile->launch->arguments, argument->name);
        int64_t bytes = 0;
        if (value &&
            !data_read_local(&(Spelling){arena, argument->name, value, diagnostics, NULL}, &bytes))
            return false;
        if (!value)
            guesses_add(arena, &profile->guesses,
                        (Guess){GUESS_LOCAL_MEMORY, .name = argument->name});
        profile->lds_bytes += (int)bytes;
    }
    return profile->lds_bytes <= most ||
           diagnose(diagnostics, DIAGNOSTIC_UNSUPPORTED, kernel->location,
                    "a group needs %d bytes of local memory, and this chip allows %d",
                    profile->lds_bytes, most);
}

static bool run_slice(Arena *arena, const Program *program, Profile *profile,
                      Diagnostics *diagnostics) {
    Code code = {.arena = arena_create(),
                 .profile_arena = arena,
                 .kernel = program->kernel,
                 .slice = program->slice,
                 .grid = &profile->grid,
                 .profile = profile};
    bool has_inputs = code_set_inputs(&code, diagnostics);
    if (has_inputs) {
        profile_start(arena, profile);
        code_guess_inputs(&code);
        Wavefront *wave = wave_create(&code);
        sample_launch(wave);
        profile_conclude(wave);
        explore_unreached_loops(wave);
    }
    arena_destroy(code.arena);
    return has_inputs;
}

const Profile *probe(Arena *arena, const Program *program, const Launch *launch, const Gpu *gpu,
                     Diagnostics *diagnostics) {
    Profile *profile = ARENA_NEW(arena, Profile);
    *profile = (Profile){.launch = launch,
                         .slice = program->slice,
                         .line_bytes = generation_facts(gpu->generation)->l1_line_bytes,
                         .lds_banks = gpu->lds_banks};
    bool launches =
        grid_choose(arena, program, launch, &profile->grid, &profile->guesses, diagnostics) &&
        size_local_memory(arena, program, profile, diagnostics) &&
        (!program->slice || run_slice(arena, program, profile, diagnostics));
    return launches ? profile : NULL;
}

bool profile_serves(const Profile *profile, const Program *program, const Gpu *gpu) {
    return program->slice && profile->slice == program->slice &&
           profile->grid.wave_size == program->target.wave_size &&
           profile->lds_bytes <= program->target.max_lds_bytes &&
           profile->line_bytes == generation_facts(gpu->generation)->l1_line_bytes &&
           profile->lds_banks == gpu->lds_banks;
}
