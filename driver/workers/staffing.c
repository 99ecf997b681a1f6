#include "driver/workers/staffing.h"

#include <limits.h>

// About what a new process spends on a small file.
static const double HELP_AFTER_SECONDS = 0.04;

static const Desk *desk_on(const Worker *worker, const Job *job) {
    const Desk *desk = worker->process ? worker->desk : NULL;
    return desk && !desk->is_done && desk->job == job->index ? desk : NULL;
}

// That of the worker that has been longest on a family of the job's, or NULL.
static const Desk *senior_desk(Crew crew, const Job *job, Family family) {
    const Desk *senior = NULL;
    for (int i = 0; i < crew.count; i++) {
        const Desk *desk = desk_on(&crew.items[i], job);
        if (desk && desk->family == family &&
            (!senior || desk->family_started_seconds < senior->family_started_seconds))
            senior = desk;
    }
    return senior;
}

static int workers_on_target(Crew crew, const Job *job, int target) {
    int count = 0;
    for (int i = 0; i < crew.count; i++) {
        const Desk *desk = desk_on(&crew.items[i], job);
        count += desk && desk->target == target;
    }
    return count;
}

static bool are_siblings(const Job *job, int a, int b) {
    return isa_are_siblings(job->targets.items[a].target, job->targets.items[b].target);
}

static bool sibling_is_at_work(Crew crew, const Job *job, int target) {
    for (int i = 0; i < job->targets.count; i++)
        if (are_siblings(job, i, target) && workers_on_target(crew, job, i))
            return true;
    return false;
}

static bool sibling_waits(const Job *job, int target) {
    for (int i = 0; i < job->targets.count; i++)
        if (are_siblings(job, i, target) && !job->targets.items[i].opened)
            return true;
    return false;
}

// Whether, at the pace so far, kernels will still be left when a helper has parsed the file.
static bool outlasts_a_parse(const TargetWork *work, int workers) {
    int unclaimed = target_unclaimed_kernels(work);
    if (work->kernel_count == INT_MAX || unclaimed <= workers)
        return false;
    double spent = monotonic_seconds() - work->counted_seconds;
    double left = spent * unclaimed / (work->kernel_count - unclaimed + 1);
    return spent >= HELP_AFTER_SECONDS && left > (workers + 1) * work->parse_seconds;
}

static int claim_in_family(Crew crew, Job *job, Family family) {
    for (int i = 0; i < job->targets.count; i++) {
        TargetWork *work = &job->targets.items[i];
        if (work->family == family && !work->opened && !sibling_is_at_work(crew, job, i) &&
            !atomic_exchange(&work->opened, true))
            return i;
    }
    for (int i = 0; i < job->targets.count; i++) {
        const TargetWork *work = &job->targets.items[i];
        if (work->family != family || !work->opened || !target_unclaimed_kernels(work))
            continue;
        int workers = workers_on_target(crew, job, i);
        bool was_abandoned =
            !workers && (work->kernel_count < INT_MAX || !senior_desk(crew, job, family));
        if (was_abandoned || (!sibling_waits(job, i) && outlasts_a_parse(work, workers)))
            return i;
    }
    return NO_TARGET;
}

int staffing_claim(Crew crew, Job *job, bool may_help) {
    for (Family family = 0; family < FAMILY_COUNT; family++) {
        const Desk *senior = senior_desk(crew, job, family);
        if (senior && (!may_help ||
                       monotonic_seconds() - senior->family_started_seconds < HELP_AFTER_SECONDS))
            continue;
        int target = claim_in_family(crew, job, family);
        if (target != NO_TARGET)
            return target;
    }
    return NO_TARGET;
}

// In this order: whoever claimed the last kernel had said before that it was on the job.
bool staffing_is_done(Crew crew, const Job *job) {
    for (int i = 0; i < job->targets.count; i++)
        if (target_unclaimed_kernels(&job->targets.items[i]))
            return false;
    for (int i = 0; i < crew.count; i++)
        if (desk_on(&crew.items[i], job))
            return false;
    return true;
}
