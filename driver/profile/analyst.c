#include "driver/profile/analyst.h"

#include "driver/profile/card.h"
#include "driver/profile/caught.h"
#include "layer/channel.h"
#include "pipeline/pipeline.h"
#include "rules/rules.h"
#include "support/clock.h"
#include "support/text.h"

#include <poll.h>
#include <stdlib.h>

enum { ARENA_BYTES = 1 << 30, WATCH_MILLISECONDS = 20 };

typedef struct {
    LayerQuestion question;
    bool with_rules;
} AnalystQuestion;

// The worker's side

typedef struct {
    Arena *arena;
    Request request; // which each question changes
    Pipeline pipeline;
} Study;

static Launch *add_launch(Study *study, const char *kernel, const int64_t local[3]) {
    Request *request = &study->request;
    KernelLaunch launch = {arena_strdup(study->arena, kernel), .launch = request->launch};
    memcpy(launch.launch.local, local, sizeof launch.launch.local);
    ARRAY_PUSH(study->arena, &request->kernel_launches, launch);
    return &ARRAY_LAST(&request->kernel_launches).launch;
}

static void forget_launches(Study *study) {
    study->request.kernel_launches.count = study->request.kernel_launches.capacity = 0;
}

static const Analysis *analyse(Study *study, bool compile_only) {
    study->request.compile_only = compile_only;
    Analysis analysis = pipeline_analyze(&study->pipeline);
    forget_launches(study);
    return arena_copy(study->arena, &analysis, sizeof analysis);
}

static const char *errors_text(Arena *arena, const Analysis *analysis) {
    Text text = {.arena = arena};
    for (int i = 0; i < analysis->messages.count; i++) {
        const Diagnostic *error = &analysis->messages.items[i].diagnostic;
        if (error->kind > DIAGNOSTIC_WARNING)
            text_printf(&text, "%s:%d: error: %s\n", error->location.file, error->location.line,
                        error->message);
    }
    return text_string(&text);
}

// Only assembly is refused outright. Any other error may be a gap in our front end.
static AnalystAnswer study_build(Study *study, bool links) {
    const Module *module =
        cached_module(study->pipeline.cache, &study->request.gpus.items[0]->target);
    Diagnostics errors = cached_module_diagnostics(study->pipeline.cache);
    bool is_sound = !diagnostics_failed(&errors);
    for (int i = 0; i < module->kernels.count && links; i++) {
        const ModuleKernel *kernel = &module->kernels.items[i];
        is_sound &= !diagnostics_failed(&kernel->diagnostics);
        if (kernel->kernel.has_assembly)
            add_launch(study, kernel->kernel.name, (int64_t[3]){0});
    }
    int with_assembly = study->request.kernel_launches.count;
    const Analysis *analysis = analyse(study, true);
    if (analysis->results.count < with_assembly)
        return (AnalystAnswer){analysis, BUILD_REFUSED, errors_text(study->arena, analysis)};
    return (AnalystAnswer){analysis, is_sound ? BUILD_SUCCEEDS : BUILD_UNKNOWN,
                           kernel_stubs(study->arena, module)};
}

static const Analysis *study_kernel(Study *study, const LayerQuestion *question) {
    add_launch(study, question->kernel, question->local);
    return analyse(study, true);
}

static const Analysis *study_launch(Study *study, const LayerQuestion *question, int file) {
    const Analysis *compiled = study_kernel(study, question);
    size_t size = channel_file_size(file);
    uint8_t *bytes = size ? mmap(NULL, size, PROT_READ, MAP_SHARED, file, 0) : MAP_FAILED;
    if (bytes == MAP_FAILED)
        exit_out_of_memory();
    if (compiled->results.count) {
        const Program *program = compiled->results.items->program;
        KernelFacts facts = kernel_facts_of(program);
        Launch *launch = add_launch(study, question->kernel, question->local);
        launch_add_caught(study->arena, launch, program->kernel, question, bytes, size);
        compiled = analyse(study, false);
        launch_keep_for_reports(study->arena, launch, program->kernel, &facts);
    }
    munmap(bytes, size);
    return compiled;
}

static void serve(int socket, Arena *arena, const void *context) {
    const Analyst *analyst = context;
    Study *study = ARENA_NEW(arena, Study);
    *study = (Study){.arena = arena, .request = *analyst->request};
    study->request.listed_launches_only = study->request.may_lack_kernel = true;
    study->pipeline = pipeline_create(arena, &study->request, analyst->options->generators);
    RuleRunner *rules = study->pipeline.rules, *no_rules = rules_start(arena, NULL);
    AnalystQuestion asked;
    for (int file; channel_receive(socket, &asked, sizeof asked, &file) == sizeof asked;) {
        const LayerQuestion *question = &asked.question;
        study->pipeline.rules = asked.with_rules ? rules : no_rules;
        AnalystAnswer answer = {0};
        if (question->topic == ASK_BUILD)
            answer = study_build(study, question->links);
        else if (question->topic == ASK_KERNEL)
            answer.analysis = study_kernel(study, question);
        else
            answer.analysis = study_launch(study, question, file);
        channel_close_file(file);
        channel_send(socket, &answer, sizeof answer, NO_FILE);
    }
}

// Its parent's side

static Diagnostic end_worker(Arena *arena, Analyst *analyst, const char *subject) {
    Diagnostic cause = worker_end(&analyst->worker, arena, subject, analyst->options);
    arena_shrink(analyst->worker.arena);
    return cause;
}

void analyst_retire(Arena *arena, Analyst *analyst) {
    if (analyst->worker.process)
        end_worker(arena, analyst, "");
}

static AnalystAnswer failure(Arena *arena, const Request *request, const char *kernel,
                             Diagnostic cause) {
    Analysis *analysis = ARENA_NEW(arena, Analysis);
    *analysis = (Analysis){.file = request->source.path, .gpus = request->gpus};
    cause.location.file = analysis->file;
    ARRAY_PUSH(arena, &analysis->messages,
               (Message){cause, *kernel ? arena_strdup(arena, kernel) : NULL, request->gpus});
    return (AnalystAnswer){analysis, BUILD_UNKNOWN, ""};
}

AnalystAnswer analyst_ask(Arena *arena, Analyst *analyst, const LayerQuestion *question, int file,
                          bool with_rules, int interrupts) {
    Worker *worker = &analyst->worker;
    sigset_t blocked; // Ctrl-C is for the program
    sigprocmask(SIG_SETMASK, NULL, &blocked);
    if (!worker->process && !worker_fork(worker, ARENA_BYTES, &blocked, serve, analyst))
        return failure(arena, analyst->request, question->kernel,
                       (Diagnostic){DIAGNOSTIC_LIMIT,
                                    .message = arena_printf(arena, "can't start a worker: %s",
                                                            strerror(errno))});
    worker->task_started_seconds = monotonic_seconds();
    channel_send(worker->socket, &(AnalystQuestion){*question, with_rules}, sizeof(AnalystQuestion),
                 file);
    struct pollfd polled[] = {{worker->socket, POLLIN, 0}, {interrupts, POLLIN, 0}};
    while (poll(polled, COUNT_OF(polled), WATCH_MILLISECONDS) <= 0)
        worker_enforce_limits(worker, analyst->options);

    AnalystAnswer answer;
    int none;
    if (polled[0].revents && !worker->killed &&
        channel_receive(worker->socket, &answer, sizeof answer, &none) == sizeof answer) {
        if (arena_shared_bytes(worker->arena) > ARENA_BYTES / 2)
            analyst_retire(arena, analyst);
        return answer;
    }
    const char *subject =
        *question->kernel ? arena_printf(arena, "kernel '%s'", question->kernel) : "the program";
    Diagnostic cause = end_worker(arena, analyst, subject);
    if (!polled[0].revents)
        cause =
            (Diagnostic){DIAGNOSTIC_WARNING,
                         .message = arena_printf(arena, "the work on %s was interrupted", subject)};
    return failure(arena, analyst->request, question->kernel, cause);
}
