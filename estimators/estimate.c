// The steps from a Program to its Estimates, in order.
#include "estimators/model.h"

#include "support/string_list.h"
#include "support/text.h"

#include <stdlib.h>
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

void assume(Workload *work, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    strings_add_once(work->arena, &work->assumptions,
                     arena_vprintf(work->scratch, format, arguments));
    va_end(arguments);
}

void show_working(Model *model, const char *field, const char *format, ...) {
    Arena *arena = model->work->arena;
    va_list arguments;
    va_start(arguments, format);
    ARRAY_PUSH(arena, &model->estimate->workings,
               (Working){arena_strdup(arena, field), arena_vprintf(arena, format, arguments)});
    va_end(arguments);
}

// The bytes in "local:BYTES", or -1.
static long parse_local_bytes(const char *value) {
    enum { FAR_TOO_MANY = 1 << 24 };
    if (!starts_with(value, "local:"))
        return -1;
    const char *digits = value + strlen("local:");
    char *end;
    long bytes = strtol(digits, &end, 10);
    return end == digits || *end || bytes > FAR_TOO_MANY ? -1 : bytes;
}

static bool size_local_memory(Workload *work, Diagnostics *diagnostics) {
    const Kernel *kernel = work->program->kernel;
    StringList unsized = {0};
    work->lds_bytes = work->program->lds_bytes;
    for (int i = 0; i < kernel->arguments.count; i++) {
        const Argument *argument = &kernel->arguments.items[i];
        if (argument->kind != ARGUMENT_LOCAL)
            continue;
        const char *value = named_value(work->launch->arguments, argument->name);
        long bytes = value ? parse_local_bytes(value) : 0;
        if (bytes < 0)
            return diagnose(diagnostics, DIAGNOSTIC_ERROR, kernel->location,
                            "--arg %s=%s: this is local memory, so give its size, as in "
                            "%s=local:1024",
                            argument->name, value, argument->name);
        if (!value)
            ARRAY_PUSH(work->scratch, &unsized, argument->name);
        work->lds_bytes += (int)bytes;
        if (work->lds_bytes > work->program->target.max_lds_bytes)
            break;
    }
    if (work->lds_bytes > work->program->target.max_lds_bytes)
        return diagnose(diagnostics, DIAGNOSTIC_UNSUPPORTED, kernel->location,
                        "a group needs %d bytes of local memory, and this chip allows %d",
                        work->lds_bytes, work->program->target.max_lds_bytes);
    if (unsized.count)
        assume(work, "No local memory for %s, whose size the host sets; set --arg %s=local:BYTES.",
               phrase_list(work->scratch, unsized, 3), unsized.items[0]);
    return true;
}

static void assume_all(Workload *work, StringList assumptions) {
    for (int i = 0; i < assumptions.count; i++)
        assume(work, "%s", assumptions.items[i]);
}

static bool memo_serves(const ProbeMemo *memo, const ProbeRequest *request) {
    const Grid *grid = request->grid;
    return memo->probe && memo->line_bytes == request->line_bytes &&
           memo->lds_banks == request->lds_banks && memo->wave_size == grid->wave_size &&
           memcmp(memo->global, grid->global, sizeof grid->global) == 0 &&
           memcmp(memo->local, grid->local, sizeof grid->local) == 0;
}

static bool run_probe(Workload *work, const Gpu *gpu, ProbeMemo *memo, Diagnostics *diagnostics) {
    ProbeRequest request = {work->program, work->launch, &work->grid,
                            generation_facts(gpu->generation)->l1_line_bytes, gpu->lds_banks};
    if (!memo_serves(memo, &request)) {
        memo->probe = probe_run(memo->arena, &request, diagnostics);
        memcpy(memo->global, work->grid.global, sizeof memo->global);
        memcpy(memo->local, work->grid.local, sizeof memo->local);
        memo->wave_size = work->grid.wave_size;
        memo->line_bytes = request.line_bytes;
        memo->lds_banks = request.lds_banks;
    }
    work->probe = memo->probe;
    if (work->probe)
        assume_all(work, work->probe->assumptions);
    return work->probe;
}

static bool prepare_workload(Workload *work, const Gpu *gpu, ProbeMemo *memo,
                             Diagnostics *diagnostics) {
    if (!grid_choose(work->arena, work->program, work->launch, &work->grid, &work->assumptions,
                     diagnostics) ||
        !size_local_memory(work, diagnostics))
        return false;
    if (work->program->ir_function && !run_probe(work, gpu, memo, diagnostics))
        return false;
    flow_find(work);
    if (!texels_choose(work, diagnostics))
        return false;
    assume_all(work, work->program->assumptions);
    return true;
}

static Estimate *start_estimate(const Workload *work) {
    Estimate *result = ARENA_NEW(work->arena, Estimate);
    result->counts = count_instructions(work->program);
    result->lds_bytes = work->lds_bytes;
    memcpy(result->global, work->grid.global, sizeof result->global);
    memcpy(result->local, work->grid.local, sizeof result->local);
    result->global_assumed = work->grid.global_assumed;
    result->local_assumed = work->grid.local_assumed;
    for (int i = 0; i < work->assumptions.count; i++)
        ARRAY_PUSH(work->arena, &result->assumptions, work->assumptions.items[i]);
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

Estimate **estimate(Arena *arena, const Program *program, const Launch *launch, GpuList gpus,
                    ProbeMemo *memo, Diagnostics *diagnostics) {
    Estimate **estimates = ARENA_ARRAY(arena, Estimate *, gpus.count);
    Workload work = {
        .arena = arena, .scratch = arena_create(), .program = program, .launch = launch};
    ProbeMemo own = {.arena = work.scratch};
    if (gpus.count && prepare_workload(&work, gpus.items[0], memo ? memo : &own, diagnostics))
        for (int i = 0; i < gpus.count; i++)
            estimates[i] = estimate_on(&work, gpus.items[i], diagnostics);
    arena_destroy(work.scratch);
    return estimates;
}
