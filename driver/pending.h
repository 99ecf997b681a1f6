// Stages that may be absent from the build.
#pragma once
#include "driver/command.h"
#include "driver/requests.h"
typedef struct {
    Arena *arena;
} Projects;
static inline void project_expand(Arena *arena, Projects *projects, const Options *options,
                                  const Request *request, RequestList *out, Diagnostics *d) {
    (void)projects, (void)options, (void)d;
    ARRAY_PUSH(arena, out, *request);
}
static inline GpuList project_own_gpus(Arena *arena, const Options *options, Diagnostics *d) {
    (void)arena, (void)options, (void)d;
    return (GpuList){0};
}
#pragma weak command_check
#pragma weak command_emulate
#pragma weak command_pack
#pragma weak command_sweep
#pragma weak command_diff
#pragma weak command_lsp
#pragma weak sarif_format
#pragma weak html_format
