// Any bytes as a listing: read and checked for both architectures, printed and read back, emulated,
// and repacked.
#include "driver/emulate/binding.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_STEPS = 2000, MAX_ARGUMENT_BYTES = 4096 };

static ProgramList read_text(Arena *arena, const char *text, size_t length, const Gpu *gpu,
                             bool repack) {
    Diagnostics diagnostics = {.arena = arena};
    ProgramList programs =
        isa_read_listing(arena, &(SourceFile){"fuzz.isa", text, length}, &gpu->target,
                         &(CompileOptions){.repack = repack}, &diagnostics);
    for (int i = 0; i < diagnostics.count; i++)
        if (diagnostics.items[i].kind == DIAGNOSTIC_FAULT)
            abort();
    return programs;
}

static void emulate(Arena *arena, const Program *program) {
    static const char *const spellings[] = {[ARGUMENT_BUFFER] = "range:256",
                                            [ARGUMENT_LOCAL] = "local:256",
                                            [ARGUMENT_IMAGE] = "image:4:levels=2",
                                            [ARGUMENT_SAMPLER] = "repeat"};
    const Kernel *kernel = program->kernel;
    NamedValues values = {0};
    for (int i = 0; i < kernel->arguments.count; i++) {
        const Argument *argument = &kernel->arguments.items[i];
        if (argument->type.bytes > MAX_ARGUMENT_BYTES ||
            program->vliw->bindings[i].constant > MAX_ARGUMENT_BYTES)
            return;
        if (spellings[argument->kind])
            ARRAY_PUSH(arena, &values, (NamedValue){argument->name, spellings[argument->kind]});
    }
    Binding binding = {
        {.global = {6, 1, 1}, .local = {3, 1, 1}, .dimensions = 1, .max_steps = MAX_STEPS}, NULL};
    Diagnostics diagnostics = {.arena = arena};
    if (program->scratch_bytes <= MAX_ARGUMENT_BYTES &&
        binding_set_arguments(arena, kernel, &(Launch){.arguments = values}, (NamedValues){0},
                              &binding, &diagnostics))
        vliw_emulate(arena, program->vliw, &binding.launch, &(VliwRun){0}, &diagnostics);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const gpus[] = {"hd5870", "hd6970"};
    Arena *arena = arena_create();
    const char *text = arena_strndup(arena, (const char *)data, size);
    for (int i = 0; i < COUNT_OF(gpus); i++) {
        const Gpu *gpu = gpu_find(gpus[i]);
        ProgramList programs = read_text(arena, text, size, gpu, false);
        for (int j = 0; j < programs.count; j++) {
            const char *printed = programs.items[j]->listing;
            if (read_text(arena, printed, strlen(printed), gpu, false).count != 1)
                abort();
            emulate(arena, programs.items[j]);
        }
        read_text(arena, text, size, gpu, true);
    }
    arena_destroy(arena);
    return 0;
}
