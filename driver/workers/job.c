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

Job *job_create(const Request *request, int index) {
    Arena *arena = arena_create_shared(JOB_ARENA_BYTES);
    Job *job = ARENA_NEW(arena, Job);
    job->index = index;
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
    for (const Desk *desk = job->last_desk, *previous; desk; desk = previous) {
        previous = desk->previous;
        arena_destroy(desk->arena);
    }
    arena_destroy(job->arena);
}

Desk *desk_create(const Job *job, int target) {
    Arena *arena = arena_create_shared(DESK_ARENA_BYTES);
    Desk *desk = ARENA_NEW(arena, Desk);
    desk->arena = arena;
    desk->job = job->index;
    desk->family = job->targets.items[target].family;
    desk->target = target;
    desk->family_started_seconds = desk->target_started_seconds = monotonic_seconds();
    return desk;
}

void job_add_record(Job *job, Record *record) {
    record->previous = job->last_record;
    while (!atomic_compare_exchange_weak(&job->last_record, &record->previous, record))
        continue;
}

int job_claim_target(Job *job, Family family) {
    for (int i = 0; i < job->targets.count; i++) {
        TargetWork *work = &job->targets.items[i];
        if (work->family == family && !atomic_exchange(&work->opened, true))
            return i;
    }
    return -1;
}

int job_claim_family(Job *job, Family family) {
    for (int i = 0; i < job->targets.count; i++)
        if (job->targets.items[i].family == family)
            return atomic_exchange(&job->targets.items[i].opened, true) ? -1 : i;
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
    *record = (Record){.target = target,
                       .kernel = kernel,
                       .kernel_name = kernel_name,
                       .diagnostics = {.arena = job->arena}};
    ARRAY_PUSH(job->arena, &record->diagnostics, diagnostic);
    job_add_record(job, record);
    if (kernel == WHOLE_FILE)
        job->targets.items[target].kernel_count = 0;
}
