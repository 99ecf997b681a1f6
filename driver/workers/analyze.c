// Keeps the workers busy, and delivers each request's analysis in order.
#include "driver/workers/analyze.h"

#include "driver/workers/staffing.h"
#include "isa/gcn/gcn.h"
#include "rules/rules.h"
#include "support/numbers.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/signalfd.h>
#include <unistd.h>

enum {
    // Finished files wait in memory for the earlier ones, so work runs only so far ahead.
    JOBS_AHEAD_FOR_EACH_WORKER = 16,
    MAX_JOBS_AHEAD = 2048,
    WATCH_MILLISECONDS = 20,
    // For fewer, the workers set their code generators up sooner, side by side.
    FILES_WORTH_WARMING_UP = 3,
};

typedef struct {
    RequestList requests;
    AnalyzeOptions options;
    struct GcnGenerators *generators;
    ShaderTables warm_tables; // the latest
    Job **jobs;               // one for each request, from `delivered` up to `created`
    int delivered, created;
    Worker *workers;
    struct pollfd *polled; // one for each worker, then `interrupts`, the caller's and `bell`
    int running;
    double watched_seconds;
    int interrupts; // readable while a signal that would end the program is held back
    int bell;       // readable when a worker is done with a job
    sigset_t held_signals, callers_signals;
} Pool;

static Crew crew_of(const Pool *pool) {
    return (Crew){pool->workers, pool->options.workers};
}

// Returns false if there is no room for more workers.
static bool start_worker(Pool *pool, Job *job, int target) {
    Worker *worker = pool->workers;
    while (worker->process)
        worker++;
    Queue queue = {pool->jobs, pool->created, pool->options.memory_mib, pool->bell};
    if (worker_start(worker, &queue, job, target, &pool->callers_signals))
        return ++pool->running < pool->options.workers;
    if (!pool->running) {
        const char *message = arena_printf(job->arena, "can't start a worker: %s", strerror(errno));
        job_fail(job, target, WHOLE_FILE, NULL,
                 (Diagnostic){.kind = DIAGNOSTIC_LIMIT, .message = message});
    }
    return false;
}

// Returns false if there is no room for more workers.
static bool staff_job(Pool *pool, Job *job, bool may_help) {
    for (int target; (target = staffing_claim(crew_of(pool), job, may_help)) != NO_TARGET;)
        if (!start_worker(pool, job, target))
            return false;
    return true;
}

static void create_job(Pool *pool) {
    Job *job = job_create(&pool->requests.items[pool->created], pool->created);
    pool->jobs[pool->created++] = job;
    job->generators = pool->generators;
    for (int i = 0; i < job->targets.count && pool->requests.count >= FILES_WORTH_WARMING_UP; i++)
        gcn_generators_warm_up(pool->generators, job->targets.items[i].target);
}

static void start_workers(Pool *pool) {
    if (pool->running == pool->options.workers)
        return;
    int ahead = min_int(JOBS_AHEAD_FOR_EACH_WORKER * pool->options.workers, MAX_JOBS_AHEAD);
    int end = min_int(pool->delivered + ahead, pool->requests.count);
    while (pool->created < end)
        create_job(pool);
    for (int i = pool->delivered; i < end; i++)
        if (!staff_job(pool, pool->jobs[i], false))
            return;
    for (int i = pool->delivered; i < end; i++)
        if (!staff_job(pool, pool->jobs[i], true))
            return;
}

void analyze_warm_up(ShaderTables tables, int memory_mib) {
    if (tables && !process_has_grown(memory_mib))
        frontend_warm_up_shaders(tables);
}

static void deliver_next(Pool *pool) {
    Job *job = pool->jobs[pool->delivered++];
    // The caller may take long, as in emulating or writing to a pipe, and Ctrl-C must not wait.
    if (!pool->options.delivery_is_brief)
        sigprocmask(SIG_SETMASK, &pool->callers_signals, NULL);
    Arena *arena = arena_create();
    Analysis analysis = job_collect(arena, job);
    if (job->request->rules && !job->request->compile_only)
        rules_apply(arena, job->request->rules, &analysis);
    pool->options.deliver(pool->options.context, job->request, &analysis);
    // The workers that there are can go on to all the jobs that have been created.
    if (pool->created < pool->requests.count && analysis.shader_tables != pool->warm_tables) {
        analyze_warm_up(analysis.shader_tables, pool->options.memory_mib);
        pool->warm_tables = analysis.shader_tables;
    }
    arena_destroy(arena);
    job_destroy(job);
    sigprocmask(SIG_BLOCK, &pool->held_signals, NULL);
}

static int watch_milliseconds(const Pool *pool) {
    return (int)fmin(WATCH_MILLISECONDS, ceil(pool->options.timeout_seconds * 1000));
}

// Waits for a worker to print, move on or end. Returns false if the run is cancelled or
// interrupted.
static bool watch_workers(Pool *pool, int milliseconds) {
    int count = pool->options.workers;
    for (int i = 0; i < count; i++)
        pool->polled[i] = (struct pollfd){
            .fd = pool->workers[i].process ? pool->workers[i].descriptor : -1, .events = POLLIN};
    pool->polled[count] = (struct pollfd){.fd = pool->interrupts, .events = POLLIN};
    pool->polled[count + 1] =
        (struct pollfd){.fd = pool->options.cancel_descriptor, .events = POLLIN};
    pool->polled[count + 2] = (struct pollfd){.fd = pool->bell, .events = POLLIN};
    poll(pool->polled, (nfds_t)count + 3, milliseconds);
    if (pool->polled[count + 2].revents)
        eventfd_read(pool->bell, &(eventfd_t){0});
    if (pool->polled[count].revents || pool->polled[count + 1].revents)
        return false;

    bool caps_due =
        (monotonic_seconds() - pool->watched_seconds) * 1000 >= watch_milliseconds(pool);
    if (caps_due)
        pool->watched_seconds = monotonic_seconds();
    for (int i = 0; i < count; i++) {
        Worker *worker = &pool->workers[i];
        if (pool->polled[i].revents && !worker_listen(worker)) {
            int job = worker->desk->job;
            worker_bury(worker, job < pool->delivered ? NULL : pool->jobs[job], &pool->options);
            pool->running--;
        } else if (worker->process && caps_due) {
            worker_enforce_caps(worker, &pool->options);
        }
    }
    return true;
}

// These signals are held back until the workers are gone, and then take their course.
static void hold_interrupts(Pool *pool) {
    static const int INTERRUPTS[] = {SIGINT, SIGTERM, SIGHUP};
    sigprocmask(SIG_SETMASK, NULL, &pool->callers_signals);
    sigemptyset(&pool->held_signals);
    for (int i = 0; i < COUNT_OF(INTERRUPTS); i++) {
        struct sigaction action;
        if (sigaction(INTERRUPTS[i], NULL, &action) == 0 && action.sa_handler == SIG_DFL &&
            !sigismember(&pool->callers_signals, INTERRUPTS[i]))
            sigaddset(&pool->held_signals, INTERRUPTS[i]);
    }
    pool->interrupts = signalfd(-1, &pool->held_signals, SFD_CLOEXEC);
    if (pool->interrupts < 0)
        sigemptyset(&pool->held_signals);
    sigprocmask(SIG_BLOCK, &pool->held_signals, NULL);
}

static void close_pool(Pool *pool) {
    for (int i = 0; i < pool->options.workers; i++)
        if (pool->workers[i].process)
            worker_abandon(&pool->workers[i]);
    for (int i = pool->delivered; i < pool->created; i++)
        job_destroy(pool->jobs[i]);
    if (pool->bell >= 0)
        close(pool->bell);
    if (pool->interrupts >= 0)
        close(pool->interrupts);
    sigprocmask(SIG_SETMASK, &pool->callers_signals, NULL);
}

static AnalyzeOptions with_defaults(AnalyzeOptions options) {
    options.workers = max_int(options.workers, 1);
    if (options.timeout_seconds <= 0)
        options.timeout_seconds = DEFAULT_TIMEOUT_SECONDS;
    if (options.memory_mib <= 0)
        options.memory_mib = DEFAULT_MEMORY_MIB;
    return options;
}

bool analyze(RequestList requests, const AnalyzeOptions *options) {
    Arena *arena = arena_create();
    Pool pool = {.requests = requests, .options = with_defaults(*options)};
    pool.jobs = ARENA_ARRAY(arena, Job *, requests.count);
    pool.workers = ARENA_ARRAY(arena, Worker, pool.options.workers);
    pool.polled = ARENA_ARRAY(arena, struct pollfd, pool.options.workers + 3);
    pool.bell = eventfd(0, EFD_CLOEXEC);
    pool.watched_seconds = monotonic_seconds();
    pool.generators = options->generators ? options->generators : gcn_generators_create(arena);
    frontend_warm_up();
    hold_interrupts(&pool);
    while (pool.delivered < requests.count) {
        start_workers(&pool);
        bool ready = pool.delivered < pool.created &&
                     staffing_is_done(crew_of(&pool), pool.jobs[pool.delivered]);
        if (!watch_workers(&pool, ready ? 0 : watch_milliseconds(&pool)))
            break;
        if (ready)
            deliver_next(&pool);
    }
    close_pool(&pool);
    if (!options->generators)
        gcn_generators_dispose(pool.generators);
    arena_destroy(arena);
    return pool.delivered == requests.count;
}
