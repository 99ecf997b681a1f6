// What a worker does: source to module, then each kernel to a Program and its Estimates.
#include "driver/workers/job.h"
#include "frontend/source.h"
#include "probe/probe.h"
#include "support/string_list.h"

#include <limits.h>

// What one kernel of the module leaves for the next target.
typedef struct {
    const Program *program;
    const Profile *profile;
} Leftover;

typedef struct {
    Job *job;
    Desk *desk;
    const Request *request;
    Arena *arena;
    TargetWork *work;
    Module module;
    const Record *parse; // the step that made `module`; NULL if none did
    double parse_seconds;
    Arena *scratch;      // lasts as long as the module
    Leftover *leftovers; // one for each of its kernels
    bool met_errors;
} Bench;

static Record *begin_step(Bench *bench, int index, const Kernel *kernel) {
    Record *record = ARENA_NEW(bench->arena, Record);
    *record = (Record){.target = bench->desk->target,
                       .kernel = index,
                       .kernel_name = kernel ? kernel->name : NULL,
                       .location = kernel ? kernel->location : (Location){0},
                       .diagnostics = {.arena = bench->arena}};
    bench->desk->unfinished = record;
    return record;
}

static void end_step(Bench *bench, Record *record) {
    bench->met_errors |= diagnostics_failed(&record->diagnostics);
    job_add_record(bench->job, record);
    bench->desk->unfinished = NULL;
}

static void add_diagnostics(Record *record, const Diagnostics *more) {
    for (int i = 0; i < more->count; i++)
        ARRAY_PUSH(record->diagnostics.arena, &record->diagnostics, more->items[i]);
}

static const Launch *launch_of(const Request *request, const char *kernel) {
    for (int i = 0; i < request->kernel_launches.count; i++)
        if (string_equal(request->kernel_launches.items[i].kernel, kernel))
            return &request->kernel_launches.items[i].launch;
    return &request->launch;
}

static int group_size_of(const Launch *launch) {
    double size = (double)launch->local[0];
    for (int i = 1; i < 3; i++)
        size *= launch->local[i] ? (double)launch->local[i] : 1;
    return size < INT_MAX ? (int)size : INT_MAX;
}

static void estimate_program(Bench *bench, Record *record, const Profile **profile) {
    GpuList gpus = bench->work->gpus;
    if (!record->program || bench->request->compile_only)
        return;
    if (!*profile || !profile_serves(*profile, record->program, gpus.items[0]))
        *profile =
            probe(bench->arena, record->program, launch_of(bench->request, record->kernel_name),
                  gpus.items[0], &record->diagnostics);
    record->estimates =
        *profile ? estimate(bench->arena, record->program, *profile, gpus, &record->diagnostics)
                 : ARENA_ARRAY(bench->arena, Estimate *, gpus.count);
}

static const Program *program_of(Bench *bench, int index, Diagnostics *diagnostics) {
    const ModuleKernel *kernel = &bench->module.kernels.items[index];
    const Target *target = bench->work->target;
    Leftover *leftover = &bench->leftovers[index];
    const Program *program =
        leftover->program ? isa_reuse(bench->arena, leftover->program, target) : NULL;
    if (program)
        return program;
    CompileOptions options = bench->request->compile;
    options.generators = bench->job->generators;
    if (!options.group_size)
        options.group_size = group_size_of(launch_of(bench->request, kernel->kernel.name));
    int said_before = diagnostics->count;
    program = isa_compile(&bench->module, kernel, target, &options, diagnostics);
    leftover->program = diagnostics->count == said_before ? program : NULL;
    return program;
}

static void compile_kernel(Bench *bench, int index) {
    const ModuleKernel *kernel = &bench->module.kernels.items[index];
    Record *record = begin_step(bench, index, &kernel->kernel);
    add_diagnostics(record, &kernel->diagnostics);
    const Hang *hang = &bench->job->hangs[bench->work->family];
    if (string_equal(hang->kernel_name, record->kernel_name)) {
        ARRAY_PUSH(bench->arena, &record->diagnostics, hang->diagnostic);
    } else if (kernel->function) {
        record->program = program_of(bench, index, &record->diagnostics);
        estimate_program(bench, record, &bench->leftovers[index].profile);
    }
    end_step(bench, record);
}

// Returns whether there is a module for the target.
static bool open_module(Bench *bench) {
    Record *record = begin_step(bench, WHOLE_FILE, NULL);
    const Record *parse = bench->parse;
    if (parse && module_serves(&bench->module, bench->job->targets.items[parse->target].target,
                               bench->work->target)) {
        add_diagnostics(record, &parse->diagnostics);
        end_step(bench, record);
        return true;
    }
    module_dispose(&bench->module);
    arena_destroy(bench->scratch);
    double started = monotonic_seconds();
    bool compiled = frontend_compile(bench->arena, &bench->request->source, bench->work->target,
                                     &bench->module, &record->diagnostics);
    bench->parse_seconds = monotonic_seconds() - started;
    if (bench->module.lacks_kernel && bench->request->may_lack_kernel)
        record->diagnostics.count = 0;
    bench->scratch = arena_create();
    bench->leftovers = ARENA_ARRAY(bench->scratch, Leftover, bench->module.kernels.count);
    bench->parse = compiled ? record : NULL;
    record->sources = bench->module.sources;
    record->shader_tables = bench->module.shader_tables;
    end_step(bench, record);
    return compiled;
}

static void work_on_source(Bench *bench) {
    TargetWork *work = bench->work;
    int count = open_module(bench) ? bench->module.kernels.count : 0;
    int uncounted = INT_MAX;
    if (work->kernel_count == uncounted) {
        work->parse_seconds = bench->parse_seconds;
        work->counted_seconds = monotonic_seconds();
    }
    atomic_compare_exchange_strong(&work->kernel_count, &uncounted, count);
    for (int index; count && (index = work->next_kernel++) < work->kernel_count;)
        compile_kernel(bench, index);
}

static ProgramList read_listing(Bench *bench, Record *record) {
    const SourceRequest *source = &bench->request->source;
    SourceReader reader = {bench->arena, source, &record->sources, &record->diagnostics};
    SourceFile *listing = ARENA_NEW(bench->arena, SourceFile);
    if (!source_read(&reader, source->path, listing))
        return (ProgramList){0};
    ProgramList all = isa_read_listing(bench->arena, listing, bench->work->target,
                                       &bench->request->compile, &record->diagnostics);
    ProgramList chosen = {0};
    StringList names = {0};
    for (int i = 0; i < all.count; i++) {
        ARRAY_PUSH(bench->arena, &names, all.items[i]->kernel->name);
        if (!source->kernel || string_equal(source->kernel, ARRAY_LAST(&names)))
            ARRAY_PUSH(bench->arena, &chosen, all.items[i]);
    }
    if (all.count && !chosen.count && !bench->request->may_lack_kernel)
        diagnose(&record->diagnostics, DIAGNOSTIC_ERROR, (Location){.file = source->path},
                 "no kernel is named '%s'; the listing has %s", source->kernel,
                 strings_join(bench->arena, names, ", "));
    return chosen;
}

static void work_on_listing(Bench *bench) {
    TargetWork *work = bench->work;
    Record *record = begin_step(bench, WHOLE_FILE, NULL);
    ProgramList programs = read_listing(bench, record);
    end_step(bench, record);
    work->kernel_count = programs.count;
    for (int index; programs.count && (index = work->next_kernel++) < programs.count;) {
        record = begin_step(bench, index, programs.items[index]->kernel);
        record->program = programs.items[index];
        estimate_program(bench, record, &(const Profile *){NULL});
        end_step(bench, record);
    }
}

bool job_work(Job *job, Desk *desk, double retiring_seconds) {
    Bench bench = {.job = job, .desk = desk, .request = job->request, .arena = desk->arena};
    for (int target = desk->target; target >= 0;) {
        desk->target_started_seconds = monotonic_seconds();
        desk->target = target;
        bench.work = &job->targets.items[target];
        if (frontend_language(&bench.request->source) == LANGUAGE_ISA)
            work_on_listing(&bench);
        else
            work_on_source(&bench);
        target = job_claim_sibling(job, bench.work->target);
        if (target < 0 && monotonic_seconds() < retiring_seconds)
            target = job_claim_target(job, bench.work->family);
    }
    desk_report(desk, NO_TARGET);
    module_dispose(&bench.module);
    arena_destroy(bench.scratch);
    return !bench.met_errors;
}
