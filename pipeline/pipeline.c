#include "pipeline/pipeline.h"

#include "rules/rules.h"

static bool finish(TaskStep *step) {
    step->is_finished = true;
    return !diagnostics_failed(&step->diagnostics);
}

// source -> Module -> Program -> Profile -> Estimate -> findings
bool pipeline_run_task(Pipeline *pipeline, Task *task) {
    Arena *arena = pipeline->arena;
    const Request *request = pipeline->request;
    TaskStep *step = task_begin_step(arena, task, WHOLE_FILE, NULL);
    const Module *module = cached_module(pipeline->cache, task->target, &step->diagnostics);
    step->sources = module->sources;
    step->shader_tables = module->shader_tables;
    bool is_sound = finish(step);

    for (int kernel; (kernel = task_claim_kernel(task, module->kernels.count)) >= 0;) {
        step = task_begin_step(arena, task, kernel, &module->kernels.items[kernel].kernel);
        Diagnostics *diagnostics = &step->diagnostics;
        LaunchList launches = task_launches(task, step);
        for (int i = 0; i < launches.count; i++) {
            Result result = {request->source.path, pipeline->defines, .launch = launches.items[i]};
            result.program =
                cached_program(pipeline->cache, kernel, task->target, result.launch, diagnostics);
            Estimate **estimates =
                result.program && !request->compile_only
                    ? estimate(arena, result.program, result.launch, task->gpus,
                               cached_memo(pipeline->cache, kernel, result.launch), diagnostics)
                    : NULL;
            for (int k = 0; result.program && k < task->gpus.count; k++) {
                result.gpu = task->gpus.items[k];
                result.estimate = estimates ? estimates[k] : NULL;
                if (result.estimate && pipeline->rules)
                    result.findings = rules_check(pipeline->rules, &result, module->sources,
                                                  &step->rule_diagnostics);
                if (result.estimate || request->compile_only)
                    ARRAY_PUSH(arena, &step->results, result);
            }
        }
        is_sound &= finish(step);
    }
    return is_sound;
}

Analysis pipeline_analyze(Pipeline *pipeline) {
    TaskList tasks = tasks_of(pipeline->arena, pipeline->request);
    for (int i = 0; i < tasks.count; i++)
        pipeline_run_task(pipeline, tasks.items[i]);
    return tasks_merge(pipeline->arena, pipeline->request, tasks);
}

Pipeline pipeline_create(Arena *arena, const Request *request, struct GcnGenerators *generators) {
    return (Pipeline){arena, request, defines_of(arena, request->source.build_options),
                      cache_create(arena, request, generators),
                      request->rules ? rules_start(arena, request->rules, request->variant) : NULL};
}

void pipeline_release(Pipeline *pipeline) {
    if (pipeline->cache)
        cache_destroy(pipeline->cache);
    if (pipeline->rules)
        rules_stop(pipeline->rules);
    *pipeline = (Pipeline){0};
}
