#include "driver/workers/job.h"

#include <limits.h>
#include <time.h>

// Address space, of which only the pages that are touched take memory.
enum { JOB_ARENA_BYTES = 16 << 20, DESK_ARENA_BYTES = 1 << 30 };

double monotonic_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static TargetWork *work_for(Job *job, const Target *target) {
    for (int i = 0; i < job->targets.count; i++)
        if (target_equal(job->targets.items[i].target, target))
            return &job->targets.items[i];
    TargetWork *work = &job->targets.items[job->targets.count++];
    work->target = target;
    work->family = arch_is_vliw(target->arch) ? FAMILY_R600 : FAMILY_AMDGCN;
    work->kernel_count = INT_MAX;
    return work;
}

// A module or a program can serve a poorer target than its own, but never a richer one.
static int richness(const Target *target) {
    int types = 2 * target->has_halves + target->has_doubles;
    return 2 * (types * GENERATION_COUNT + (int)target->generation) + target->has_fast_fma;
}

static void put_richest_first(TargetWork *targets, int count) {
    for (int i = 1; i < count; i++) {
        for (int j = i; j > 0 && richness(targets[j].target) > richness(targets[j - 1].target);
             j--) {
            TargetWork richer = targets[j];
            targets[j] = targets[j - 1];
            targets[j - 1] = richer;
        }
    }
}

Job *job_create(const Request *request) {
    Arena *arena = arena_create_shared(JOB_ARENA_BYTES);
    Job *job = ARENA_NEW(arena, Job);
    job->request = request;
    job->arena = arena;
    job->targets.items = ARENA_ARRAY(arena, TargetWork, request->gpus.count);
    for (int i = 0; i < request->gpus.count; i++) {
        const Gpu *gpu = request->gpus.items[i];
        TargetWork *work = work_for(job, &gpu->target);
        ARRAY_PUSH(arena, &work->gpus, gpu);
    }
    put_richest_first(job->targets.items, job->targets.count);
    return job;
}

void job_destroy(Job *job) {
    for (int i = 0; i < job->desks.count; i++)
        arena_destroy(job->desks.items[i]->arena);
    arena_destroy(job->arena);
}

Desk *job_add_desk(Job *job, int target) {
    Desk *desk = ARENA_NEW(job->arena, Desk);
    desk->arena = arena_create_shared(DESK_ARENA_BYTES);
    desk->target = target;
    desk->target_started_seconds = monotonic_seconds();
    ARRAY_PUSH(job->arena, &job->desks, desk);
    return desk;
}

int job_claim_target(Job *job, Family family) {
    for (int i = 0; i < job->targets.count; i++) {
        TargetWork *work = &job->targets.items[i];
        if (work->family == family && !atomic_exchange(&work->opened, true))
            return i;
    }
    return -1;
}

int job_claim_sibling(Job *job, const Target *target) {
    for (int i = 0; i < job->targets.count; i++) {
        TargetWork *work = &job->targets.items[i];
        if (isa_are_siblings(work->target, target) && !atomic_exchange(&work->opened, true))
            return i;
    }
    return -1;
}

int target_unclaimed_kernels(const TargetWork *work) {
    int count = work->kernel_count, next = work->next_kernel;
    return count > next ? count - next : 0;
}

void job_fail(Job *job, int target, int kernel, const char *kernel_name, Diagnostic diagnostic) {
    Record *record = ARENA_NEW(job->arena, Record);
    *record = (Record){.previous = job->last_failure,
                       .target = target,
                       .kernel = kernel,
                       .kernel_name = kernel_name,
                       .diagnostics = {.arena = job->arena}};
    ARRAY_PUSH(job->arena, &record->diagnostics, diagnostic);
    job->last_failure = record;
    if (kernel == WHOLE_FILE)
        job->targets.items[target].kernel_count = 0;
}
