#include "driver/workers/worker.h"

#include "support/text.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static _Noreturn void become_worker(Desk *desk, const Queue *queue, pid_t parent, int output,
                                    const sigset_t *signals) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(EXIT_FAILURE);
    sigprocmask(SIG_SETMASK, signals, NULL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    desk_work(desk, queue);
    _exit(EXIT_SUCCESS);
}

bool worker_start(Worker *worker, const Queue *queue, const Job *job, int target,
                  const sigset_t *signals) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return false;
    *worker = (Worker){.descriptor = ends[0], .desk = desk_create(job, target)};
    // A library that calls exit() in the worker would write buffered output a second time.
    fflush(NULL);
    pid_t parent = getpid(), process = fork();
    if (process == 0)
        become_worker(worker->desk, queue, parent, ends[1], signals);
    close(ends[1]);
    if (process < 0) {
        close(ends[0]);
        arena_destroy(worker->desk->arena);
        return false;
    }
    worker->process = process;
    return true;
}

bool worker_listen(Worker *worker) {
    char unkept[4096];
    size_t room = KEPT_NOISE_BYTES - worker->noise_length;
    ssize_t length = room ? read(worker->descriptor, worker->noise + worker->noise_length, room)
                          : read(worker->descriptor, unkept, sizeof unkept);
    if (length > 0 && room)
        worker->noise_length += (size_t)length;
    return length > 0 || (length < 0 && errno == EINTR);
}

// The cap is on resident memory, since one on address space can't be had with a sanitizer.
static double resident_mib(pid_t process) {
    char path[64], text[128] = "";
    snprintf(path, sizeof path, "/proc/%d/statm", (int)process);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return 0;
    const char *second = read(descriptor, text, sizeof text - 1) > 0 ? strchr(text, ' ') : NULL;
    close(descriptor);
    return second ? strtod(second, NULL) * (double)sysconf(_SC_PAGESIZE) / (1 << 20) : 0;
}

void worker_enforce_caps(Worker *worker, const AnalyzeOptions *options) {
    if (worker->killed)
        return;
    if (monotonic_seconds() - worker->desk->target_started_seconds > options->timeout_seconds)
        worker->killed = KILLED_FOR_TIME;
    else if (resident_mib(worker->process) > options->memory_mib)
        worker->killed = KILLED_FOR_MEMORY;
    if (worker->killed)
        kill(worker->process, SIGKILL);
}

static int reap(Worker *worker) {
    int status = 0;
    while (waitpid(worker->process, &status, 0) < 0 && errno == EINTR)
        continue;
    close(worker->descriptor);
    worker->process = 0;
    return status;
}

void worker_abandon(Worker *worker) {
    kill(worker->process, SIGKILL);
    reap(worker);
    arena_destroy(worker->desk->arena);
}

// The line of what a worker printed that is likeliest to say why it died.
static const char *last_words(Arena *arena, const char *noise) {
    static const char *const MARKS[] = {"LLVM ERROR", "Assertion", "runtime error", "Sanitizer"};
    const char *line = noise + strspn(noise, "\n");
    for (int i = COUNT_OF(MARKS) - 1; i >= 0; i--)
        if (strstr(noise, MARKS[i]))
            line = strstr(noise, MARKS[i]);
    return arena_strndup(arena, line, strcspn(line, "\n"));
}

static Diagnostic cause_of_death(Arena *arena, const Worker *worker, int status,
                                 const char *subject, const AnalyzeOptions *options) {
    Text text = {.arena = arena};
    DiagnosticKind kind = DIAGNOSTIC_LIMIT;
    if (worker->killed == KILLED_FOR_TIME) {
        text_printf(&text, "%s timed out after %g s; --timeout sets the time limit", subject,
                    options->timeout_seconds);
    } else if (worker->killed == KILLED_FOR_MEMORY) {
        text_printf(&text, "%s needs over %d MiB of memory; --memory-limit sets the limit", subject,
                    options->memory_mib);
    } else if (WIFEXITED(status) && WEXITSTATUS(status) == EXIT_OUT_OF_MEMORY) {
        text_printf(&text, "%s ran out of memory", subject);
    } else {
        kind = DIAGNOSTIC_FAULT;
        const char *words = last_words(arena, worker->noise);
        text_printf(&text, "the compiler crashed on %s", subject);
        if (WIFSIGNALED(status))
            text_printf(&text, " (%s)", strsignal(WTERMSIG(status)));
        if (*words)
            text_printf(&text, ": %s", words);
    }
    return (Diagnostic){.kind = kind, .message = text_string(&text)};
}

// A file that hangs would hang on each target in turn. So after a hang in the front end, or a
// second one in a kernel, what is left for the family is given up.
static void note_hang(const Worker *worker, Job *job, const char *kernel_name,
                      Diagnostic diagnostic, const AnalyzeOptions *options) {
    Hang *hang = &job->hangs[worker->desk->family];
    if (kernel_name && (!hang->kernel_name || strcmp(hang->kernel_name, kernel_name) == 0)) {
        *hang = (Hang){kernel_name, diagnostic};
        return;
    }
    diagnostic = cause_of_death(job->arena, worker, 0, "the file", options);
    for (int i = 0; i < job->targets.count; i++) {
        TargetWork *work = &job->targets.items[i];
        if (work->family != worker->desk->family)
            continue;
        if (!atomic_exchange(&work->opened, true) ||
            (i == worker->desk->target && target_unclaimed_kernels(work)))
            job_fail(job, i, WHOLE_FILE, NULL, diagnostic);
    }
}

void worker_bury(Worker *worker, Job *job, const AnalyzeOptions *options) {
    int status = reap(worker);
    if (!job) {
        arena_destroy(worker->desk->arena);
        return;
    }
    worker->desk->previous = job->last_desk;
    job->last_desk = worker->desk;
    const Record *step = worker->desk->unfinished;
    if (worker->desk->target == NO_TARGET)
        return;
    const char *kernel_name = step ? step->kernel_name : NULL;
    const char *subject =
        kernel_name ? arena_printf(job->arena, "kernel '%s'", kernel_name) : "the file";
    Diagnostic diagnostic = cause_of_death(job->arena, worker, status, subject, options);
    if (step)
        diagnostic.location = step->location;
    job_fail(job, worker->desk->target, step ? step->kernel : WHOLE_FILE, kernel_name, diagnostic);
    if (worker->killed == KILLED_FOR_TIME)
        note_hang(worker, job, kernel_name, diagnostic, options);
}
