#include "driver/workers/schedule.h"

#include "rules/rules.h"
#include "support/clock.h"

#include <math.h>

// About what a new process spends on a small file.
static const double HELP_AFTER_SECONDS = 0.04;

// A user's rule keeps its variables for a whole file, so one process must run all its calls.
static bool is_indivisible(const Task *task) {
    return task->request->rules && task->request->rules->own.count;
}

bool tasks_go_together(const Task *a, const Task *b) {
    return is_indivisible(a) || arch_is_vliw(a->target->arch) == arch_is_vliw(b->target->arch);
}

static bool is_waiting(const Job *job, int task) {
    return !job->progress[task].workers && task_unclaimed_kernels(job->tasks.items[task]);
}

Assignment schedule_follow_up(Assignment last, bool is_spent) {
    Assignment next = {0};
    for (int i = 0; last.job && i < last.job->tasks.count; i++) {
        const Task *done = last.job->tasks.items[last.task], *task = last.job->tasks.items[i];
        if (!is_waiting(last.job, i) || !tasks_go_together(done, task))
            continue;
        if (isa_are_siblings(done->target, task->target))
            return (Assignment){last.job, i};
        if (!next.job && (!is_spent || is_indivisible(task)))
            next = (Assignment){last.job, i};
    }
    return next;
}

// Whether, at the pace so far, kernels will still be left when a helper has parsed the file.
static bool outlasts_a_parse(const Task *task, int workers, double parse_started_seconds) {
    int unclaimed = task_unclaimed_kernels(task);
    if (task->kernel_count == NOT_COUNTED || unclaimed <= workers)
        return false;
    double spent = monotonic_seconds() - task->counted_seconds;
    double left = spent * unclaimed / (task->kernel_count - unclaimed + 1);
    return spent >= HELP_AFTER_SECONDS &&
           left > (workers + 1) * (task->counted_seconds - parse_started_seconds);
}

typedef enum { NEEDS_NOBODY, NEEDS_HELP, NEEDS_WORKER } Need;

static Need need_of(const Job *job, int index) {
    const Task *task = job->tasks.items[index];
    bool is_attended = false, sibling_at_work = false, sibling_waits = false;
    double started = INFINITY;
    for (int i = 0; i < job->tasks.count; i++) {
        const TaskProgress *other = &job->progress[i];
        if (!tasks_go_together(task, job->tasks.items[i]))
            continue;
        bool is_sibling = isa_are_siblings(task->target, job->tasks.items[i]->target);
        is_attended |= other->workers > 0;
        sibling_at_work |= is_sibling && other->workers;
        sibling_waits |= is_sibling && is_waiting(job, i);
        started = other->started_seconds ? fmin(started, other->started_seconds) : started;
    }
    if (!is_attended)
        return is_waiting(job, index) ? NEEDS_WORKER : NEEDS_NOBODY;
    bool pays =
        is_waiting(job, index)
            ? !sibling_at_work && monotonic_seconds() - started >= HELP_AFTER_SECONDS
            : !sibling_waits && outlasts_a_parse(task, job->progress[index].workers, started);
    return pays && !is_indivisible(task) ? NEEDS_HELP : NEEDS_NOBODY;
}

Assignment schedule_fresh(Job *jobs, int count) {
    Assignment help = {0};
    for (Job *job = jobs; job < jobs + count; job++)
        for (int i = 0; i < job->tasks.count; i++) {
            Need need =
                task_unclaimed_kernels(job->tasks.items[i]) ? need_of(job, i) : NEEDS_NOBODY;
            if (need == NEEDS_WORKER)
                return (Assignment){job, i};
            if (need == NEEDS_HELP && !help.job)
                help = (Assignment){job, i};
        }
    return help;
}

bool job_is_done(const Job *job) {
    for (int i = 0; i < job->tasks.count; i++)
        if (job->progress[i].workers || is_waiting(job, i))
            return false;
    return true;
}
