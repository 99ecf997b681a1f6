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
    CompileCache *cache = pipeline->cache;
    TaskStep *step = task_begin_step(arena, task, WHOLE_FILE, NULL);
    const Module *module = cached_module(cache, task->target, &step->diagnostics);
    step->sources = module->sources;
    step->shader_tables = module->shader_tables;
    bool is_sound = finish(step);

    for (int kernel; (kernel = task_claim_kernel(task, module->kernels.count)) >= 0;) {
        step = task_begin_step(arena, task, kernel, &module->kernels.items[kernel].kernel);
        Diagnostics *problems = &step->diagnostics;
        LaunchList launches = task_launches(task, step);
        for (int i = 0; i < launches.count; i++) {
            Result result = {request->source.path, pipeline->defines, .launch = launches.items[i]};
            result.program = cached_program(cache, kernel, task->target, result.launch, problems);
            for (int k = 0; result.program && k < task->gpus.count; k++) {
                result.gpu = task->gpus.items[k];
                if (!request->compile_only) {
                    const Profile *profile = cached_profile(cache, kernel, &result, problems);
                    result.estimate = profile ? estimate(arena, result.program, profile,
                                                         (GpuList){&result.gpu, 1, 1}, problems)[0]
                                              : NULL;
                    if (!result.estimate)
                        continue;
                    result.findings =
                        rules_check(pipeline->rules, &result, module, &step->rule_diagnostics);
                }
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
                      rules_start(arena, request->rules, request->variant)};
}

void pipeline_release(Pipeline *pipeline) {
    if (!pipeline->request)
        return;
    cache_destroy(pipeline->cache);
    rules_stop(pipeline->rules);
    *pipeline = (Pipeline){0};
}
