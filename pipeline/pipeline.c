#include "pipeline/pipeline.h"

#include "pipeline/change.h"
#include "rules/rules.h"
#include "support/string_list.h"

#include <math.h>

enum {
    // For one result. Trials are bounded in work and not in time, so that runs repeat.
    MAX_TRIALS = 24,
    MAX_RECOMPILED_INSTRUCTIONS = 40000,
    MAX_KEPT_SOURCES = 24,
};

typedef ARRAY(TaskStep *) TaskSteps;

static void try_advice(Pipeline *pipeline, Task *task, TaskSteps steps, SourceFiles sources);

// The stages, for one kernel in one launch on one GPU. Returns false if one of them refuses it.
static bool run_stages(Pipeline *pipeline, TaskStep *step, Result *result) {
    CompileCache *cache = pipeline->cache;
    const Gpu *gpu = result->gpu;
    Diagnostics *problems = &step->diagnostics;

    const Module *module = cached_module(cache, &gpu->target);

    result->program = cached_program(cache, step->kernel, &gpu->target, result->launch, problems);
    if (!result->program || pipeline->request->compile_only)
        return result->program;

    result->profile = cached_profile(cache, step->kernel, result, problems);
    if (!result->profile)
        return false;

    result->estimate =
        estimate(pipeline->arena, result->program, result->profile, gpu,
                 (EstimateOptions){.timeline = pipeline->request->timeline}, problems);
    if (!result->estimate)
        return false;

    result->findings = rules_check(pipeline->rules, result, module, &step->rule_diagnostics);
    return true;
}

static void run_kernel(Pipeline *pipeline, const Task *task, TaskStep *step) {
    LaunchList launches = task_launches(task, step);
    for (int i = 0; i < launches.count; i++)
        for (int k = 0; k < task->gpus.count; k++) {
            Result result = {pipeline->request->source.path, pipeline->defines, task->gpus.items[k],
                             .launch = launches.items[i]};
            if (run_stages(pipeline, step, &result))
                ARRAY_PUSH(pipeline->arena, &step->results, result);
        }
}

bool pipeline_run_task(Pipeline *pipeline, Task *task) {
    TaskStep *step = task_begin_step(pipeline->arena, task, WHOLE_FILE, NULL);
    const Module *module = step->module = cached_module(pipeline->cache, task->target);
    step->diagnostics = cached_module_diagnostics(pipeline->cache);
    bool is_sound = task_finish_step(step);
    TaskSteps steps = {0};
    for (int kernel; (kernel = task_claim_kernel(task, module->kernels.count)) >= 0;) {
        step =
            task_begin_step(pipeline->arena, task, kernel, &module->kernels.items[kernel].kernel);
        run_kernel(pipeline, task, step);
        is_sound &= task_finish_step(step);
        ARRAY_PUSH(pipeline->arena, &steps, step);
    }
    if (pipeline->request->rules && !pipeline->request->puts_trials_off)
        try_advice(pipeline, task, steps, module->sources);
    return is_sound;
}

Analysis pipeline_analyze(Pipeline *pipeline) {
    TaskList tasks = tasks_of(pipeline->arena, pipeline->request);
    for (int i = 0; i < tasks.count; i++)
        pipeline_run_task(pipeline, tasks.items[i]);
    return tasks_merge(pipeline->arena, pipeline->request, tasks);
}

// One kernel of the file under some edits, with a pipeline and an arena of its own.
typedef struct EditedSource {
    const char *key;
    Request request;
    Pipeline pipeline;
} EditedSource;

static void release_edited(EditedSource *edited) {
    Arena *arena = edited->pipeline.arena;
    pipeline_release(&edited->pipeline);
    arena_destroy(arena);
}

static EditedSource *edited_source(Pipeline *pipeline, const Kernel *kernel, SourceFiles sources,
                                   SourceEdits edits) {
    Arena *arena = arena_create();
    const char *key =
        arena_printf(arena, "%s %d\n%s", kernel->name, kernel->stage, edits_describe(arena, edits));
    for (int i = 0; i < pipeline->edited.count; i++)
        if (string_equal(pipeline->edited.items[i]->key, key)) {
            arena_destroy(arena);
            return pipeline->edited.items[i];
        }
    EditedSource *edited = ARENA_NEW(arena, EditedSource);
    edited->key = key;
    edited->request = changed_request(arena, pipeline->request, kernel, sources, edits);
    edited->pipeline = pipeline_create(arena, &edited->request, pipeline->generators);
    // The first ones stay for the next target, which will ask for them in the same order.
    if (pipeline->edited.count == MAX_KEPT_SOURCES)
        release_edited(pipeline->edited.items[--pipeline->edited.count]);
    ARRAY_PUSH(pipeline->arena, &pipeline->edited, edited);
    return edited;
}

// NULL if the changed kernel can't be compiled or launched. A user's rule is then told why.
static const Estimate *recompiled_estimate(Pipeline *pipeline, const Result *result,
                                           const Finding *finding, SourceFiles sources,
                                           Diagnostics *diagnostics) {
    const Kernel *kernel = result->program->kernel;
    EditedSource *edited = edited_source(pipeline, kernel, sources, finding->change.edits);
    Arena *arena = edited->pipeline.arena;
    Request *request = &edited->request;
    request->gpus.count = request->kernel_launches.count = request->kernel_launches.capacity = 0;
    ARRAY_PUSH(arena, &request->gpus, result->gpu);
    ARRAY_PUSH(
        arena, &request->kernel_launches,
        (KernelLaunch){kernel->name, .launch = changed_launch(arena, result, &finding->change)});
    Analysis analysis = pipeline_analyze(&edited->pipeline);
    // A host program may hold several kernels of one name.
    if (analysis.results.count == 1)
        return analysis.results.items->estimate;
    for (int i = 0; i < analysis.messages.count && !finding->is_builtin; i++)
        if (analysis.messages.items[i].diagnostic.kind > DIAGNOSTIC_WARNING) {
            diagnose(diagnostics, DIAGNOSTIC_WARNING, finding->location,
                     "the advice of the rule '%s' fails when it is tried: %s", finding->rule,
                     analysis.messages.items[i].diagnostic.message);
            break;
        }
    return NULL;
}

static void try_findings(Pipeline *pipeline, const Result *result, SourceFiles sources,
                         Diagnostics *diagnostics) {
    int trials = 0, instructions = 0;
    for (int i = 0; i < result->findings.count && isfinite(result->estimate->seconds); i++) {
        Finding *finding = &result->findings.items[i];
        bool compiles = change_needs_compile(&finding->change);
        if (finding->trial != TRIAL_WAITING || ++trials > MAX_TRIALS)
            continue;
        instructions += compiles ? result->program->instructions.count : 0;
        if (compiles && instructions > MAX_RECOMPILED_INSTRUCTIONS)
            continue;
        Arena *scratch = arena_create();
        const Estimate *after =
            compiles ? recompiled_estimate(pipeline, result, finding, sources, diagnostics)
                     : changed_estimate(scratch, result, &finding->change);
        finding->saving = after ? change_saving(&finding->change, result->estimate, after) : NAN;
        finding->trial = isfinite(finding->saving) ? TRIAL_DONE : TRIAL_FAILED;
        arena_destroy(scratch);
    }
}

// It comes after all the kernels' own steps, so that a trial that crashes or hangs loses no result.
static void try_advice(Pipeline *pipeline, Task *task, TaskSteps steps, SourceFiles sources) {
    TaskStep *trials = task_begin_step(pipeline->arena, task, WHOLE_FILE, NULL);
    trials->tries_advice = true;
    for (int i = 0; i < steps.count; i++)
        for (int k = 0; k < steps.items[i]->results.count; k++)
            try_findings(pipeline, &steps.items[i]->results.items[k], sources,
                         &steps.items[i]->rule_diagnostics);
    task_finish_step(trials);
}

Pipeline pipeline_create(Arena *arena, const Request *request, struct GcnGenerators *generators) {
    return (Pipeline){arena,
                      request,
                      defines_of(arena, request->source.build_options),
                      cache_create(arena, request, generators),
                      rules_start(arena, request->rules),
                      .generators = generators};
}

void pipeline_release(Pipeline *pipeline) {
    if (!pipeline->request)
        return;
    for (int i = 0; i < pipeline->edited.count; i++)
        release_edited(pipeline->edited.items[i]);
    cache_destroy(pipeline->cache);
    rules_stop(pipeline->rules);
    *pipeline = (Pipeline){0};
}
