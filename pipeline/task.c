#include "pipeline/task.h"

#include "support/clock.h"
#include "support/diagnostic_lists.h"
#include "support/numbers.h"
#include "support/string_list.h"

// A module or a program can serve a poorer target than its own, but never a richer one.
static int richness(const Target *target) {
    int types = 2 * target->has_halves + target->has_doubles;
    return 2 * (types * GENERATION_COUNT + (int)target->generation) + target->has_fast_fma;
}

static Task *task_for(Arena *arena, TaskList *tasks, const Request *request, const Target *target) {
    for (int i = 0; i < tasks->count; i++)
        if (target_equal(tasks->items[i]->target, target))
            return tasks->items[i];
    Task *task = ARENA_NEW(arena, Task);
    *task = (Task){.request = request, .target = target, .kernel_count = NOT_COUNTED};
    ARRAY_PUSH(arena, tasks, task);
    int place = tasks->count - 1;
    for (; place > 0 && richness(target) > richness(tasks->items[place - 1]->target); place--)
        tasks->items[place] = tasks->items[place - 1];
    return tasks->items[place] = task;
}

TaskList tasks_of(Arena *arena, const Request *request) {
    TaskList tasks = {0};
    for (int i = 0; i < request->gpus.count; i++) {
        const Gpu *gpu = request->gpus.items[i];
        Task *task = task_for(arena, &tasks, request, &gpu->target);
        ARRAY_PUSH(arena, &task->gpus, gpu);
    }
    return tasks;
}

int task_claim_kernel(Task *task, int count) {
    if (task->kernel_count == NOT_COUNTED) {
        task->counted_seconds = monotonic_seconds();
        atomic_compare_exchange_strong(&task->kernel_count, &(int){NOT_COUNTED}, count);
    }
    int index = count ? task->next_kernel++ : 0;
    return index < min_int(count, task->kernel_count) ? index : -1;
}

int task_unclaimed_kernels(const Task *task) {
    return max_int(task->kernel_count - task->next_kernel, 0);
}

TaskStep *task_begin_step(Arena *arena, Task *task, int index, const Kernel *kernel) {
    TaskStep *step = ARENA_NEW(arena, TaskStep);
    *step = (TaskStep){.previous = task->last_step,
                       .arena = arena,
                       .kernel = index,
                       .kernel_name = kernel ? kernel->name : NULL,
                       .location = kernel ? kernel->location : (Location){0},
                       .diagnostics = {.arena = arena},
                       .rule_diagnostics = {.arena = arena}};
    while (!atomic_compare_exchange_weak(&task->last_step, &step->previous, step))
        continue;
    return step;
}

bool task_finish_step(TaskStep *step) {
    step->is_finished = true;
    return !diagnostics_failed(&step->diagnostics);
}

LaunchList task_launches(const Task *task, TaskStep *step) {
    const TaskStep *skipped = task->skipped;
    if (!skipped || !string_equal(skipped->kernel_name, step->kernel_name))
        return request_launches(task->request, step->kernel_name, &step->diagnostics);
    diagnostics_append(&step->diagnostics, &skipped->diagnostics);
    return (LaunchList){0};
}
