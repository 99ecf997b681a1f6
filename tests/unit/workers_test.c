// analyze() over a stand-in back end, in which a kernel's name says how its compile goes.
#include "driver/workers/analyze.h"
#include "support/string_list.h"
#include "support/text.h"
#include "tests/unit/test.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

Program *isa_compile(Module *module, const ModuleKernel *kernel, const Target *target,
                     const CompileOptions *options, Diagnostics *diagnostics) {
    (void)options;
    const char *name = kernel->kernel.name;
    if (starts_with(name, "crashes")) {
        fputs("some noise\nLLVM ERROR: cannot select\n", stderr);
        raise(SIGKILL);
    }
    while (starts_with(name, "hangs"))
        pause();
    while (starts_with(name, "eats")) {
        memset(arena_alloc(module->arena, 16 << 20, 1), 1, 16 << 20);
        usleep(2000);
    }
    if (starts_with(name, "slow"))
        usleep(30000);
    if (starts_with(name, "modern") && arch_is_vliw(target->arch)) {
        diagnose(diagnostics, DIAGNOSTIC_UNSUPPORTED, kernel->kernel.location, "too old");
        return NULL;
    }
    Program *program = ARENA_NEW(module->arena, Program);
    *program = (Program){.kernel = &kernel->kernel,
                         .target = *target,
                         .gprs = getpid(),
                         .listing = "; .target gfx600\n"};
    return program;
}

ProgramList isa_read_listing(Arena *arena, const SourceFile *listing, const Target *target,
                             const CompileOptions *options, Diagnostics *diagnostics) {
    (void)arena, (void)listing, (void)target, (void)options, (void)diagnostics;
    abort();
}

ProgramList isa_pack_expression(Arena *arena, const SourceFile *expression, const Target *target,
                                const CompileOptions *options, Diagnostics *diagnostics) {
    return isa_read_listing(arena, expression, target, options, diagnostics);
}

typedef struct {
    Text results, messages;
    StringList processes;
} Seen;

static void deliver(void *context, const Request *request, const Analysis *analysis) {
    (void)request;
    Seen *seen = context;
    Arena *arena = seen->results.arena;
    for (int i = 0; i < analysis->results.count; i++) {
        const Result *result = &analysis->results.items[i];
        text_printf(&seen->results, "%s@%s ", result->program->kernel->name, result->gpu->id);
        strings_add_once(arena, &seen->processes, arena_printf(arena, "%d", result->program->gprs));
    }
    for (int i = 0; i < analysis->messages.count; i++) {
        const Message *message = &analysis->messages.items[i];
        text_printf(&seen->messages, "%s [%d GPUs]\n", message->diagnostic.message,
                    message->gpus.count);
    }
}

// `files` holds the kernels' names, with spaces between them and commas between the files.
static RequestList requests_for(Arena *arena, const char *files, const char *gpus) {
    RequestList requests = {0};
    StringList texts = strings_split(arena, files, ","), ids = strings_split(arena, gpus, " ");
    for (int i = 0; i < texts.count; i++) {
        Text text = {.arena = arena};
        StringList names = strings_split(arena, texts.items[i], " ");
        for (int j = 0; j < names.count; j++)
            text_printf(&text, "kernel void %s(global int *p) { *p = 1; }\n", names.items[j]);
        Request request = {.source.path = arena_printf(arena, "%d.cl", i), .compile_only = true};
        ARRAY_PUSH(arena, &request.source.overlays,
                   (SourceFile){request.source.path, text.bytes, text.length});
        for (int j = 0; j < ids.count; j++)
            ARRAY_PUSH(arena, &request.gpus, gpu_find(ids.items[j]));
        ARRAY_PUSH(arena, &requests, request);
    }
    return requests;
}

static Seen run(Arena *arena, const char *files, const char *gpus, AnalyzeOptions options) {
    Seen seen = {.results.arena = arena, .messages.arena = arena};
    options.deliver = deliver;
    options.context = &seen;
    analyze(requests_for(arena, files, gpus), &options);
    return seen;
}

static void results_keep_their_order_for_any_workers(void **state) {
    for (int workers = 1; workers <= 8; workers *= 8) {
        Seen seen = run(*state, "slow a,b", "hd7970 hd5870 hd7870 hd5850",
                        (AnalyzeOptions){.workers = workers});
        assert_string_equal(text_string(&seen.results),
                            "slow@hd7970 slow@hd5870 slow@hd7870 slow@hd5850 "
                            "a@hd7970 a@hd5870 a@hd7870 a@hd5850 "
                            "b@hd7970 b@hd5870 b@hd7870 b@hd5850 ");
    }
}

static void a_crash_costs_only_its_kernel(void **state) {
    Seen seen = run(*state, "a crashes b,c", "hd5870 hd7970", (AnalyzeOptions){.workers = 2});
    assert_string_equal(text_string(&seen.results),
                        "a@hd5870 a@hd7970 b@hd5870 b@hd7970 c@hd5870 c@hd7970 ");
    assert_string_equal(text_string(&seen.messages),
                        "the compiler crashed on kernel 'crashes' (Killed): LLVM ERROR: cannot "
                        "select [2 GPUs]\n");
}

static void a_hang_costs_only_its_kernel(void **state) {
    Seen seen = run(*state, "a hangs b", "hd5870 hd6970",
                    (AnalyzeOptions){.workers = 1, .timeout_seconds = 3});
    assert_string_equal(text_string(&seen.results), "a@hd5870 a@hd6970 b@hd5870 b@hd6970 ");
    assert_string_equal(text_string(&seen.messages),
                        "kernel 'hangs' timed out after 3 s; --timeout sets the time limit "
                        "[2 GPUs]\n");
}

static void memory_is_capped(void **state) {
    Seen seen = run(*state, "eats a", "hd5870", (AnalyzeOptions){.workers = 1, .memory_mib = 400});
    assert_string_equal(text_string(&seen.results), "a@hd5870 ");
    assert_non_null(strstr(text_string(&seen.messages), "kernel 'eats' needs over 400 MiB"));
}

static void equal_diagnostics_are_said_once(void **state) {
    Seen seen =
        run(*state, "modern", "hd5770 hd7970 hd5870 hd6970", (AnalyzeOptions){.workers = 2});
    assert_string_equal(text_string(&seen.results), "modern@hd7970 ");
    assert_string_equal(text_string(&seen.messages), "too old [3 GPUs]\n");
}

// The stand-in leaves its process id in `gprs`.
static void idle_workers_join_a_large_file(void **state) {
    Text names = {.arena = *state};
    for (int i = 0; i < 40; i++)
        text_printf(&names, "%sslow%d", i ? " " : "", i);
    Seen seen = run(*state, text_string(&names), "hd5870", (AnalyzeOptions){.workers = 3});
    assert_in_range(seen.processes.count, 2, 3);
    assert_true(ends_with(text_string(&seen.results), "slow38@hd5870 slow39@hd5870 "));
}

static void a_sibling_is_left_to_the_worker_that_can_reuse_its_code(void **state) {
    const char *kernels = "slow0 slow1 slow2 slow3 slow4 slow5 slow6 slow7";
    AnalyzeOptions options = {.workers = 4};
    assert_int_equal(run(*state, kernels, "hd7970 hd7870", options).processes.count, 1);
    assert_true(run(*state, kernels, "hd7970 rx580", options).processes.count > 1);
}

static void a_crash_leaves_the_siblings_other_kernels(void **state) {
    Seen seen = run(*state, "slow0 slow1 slow2 crashes a", "hd7970 hd7870 rx580",
                    (AnalyzeOptions){.workers = 4});
    assert_true(ends_with(text_string(&seen.results),
                          "slow2@hd7970 slow2@hd7870 slow2@rx580 a@hd7970 a@hd7870 a@rx580 "));
    assert_true(ends_with(text_string(&seen.messages), "cannot select [3 GPUs]\n"));
}

static void a_worker_goes_on_to_the_next_files(void **state) {
    Seen seen =
        run(*state, "a,b,c,d,e,f", "hd5870", (AnalyzeOptions){.workers = 1, .memory_mib = 1 << 16});
    assert_int_equal(seen.processes.count, 1);
}

static void a_crash_leaves_the_same_workers_earlier_files(void **state) {
    for (int workers = 1; workers <= 3; workers++) {
        Seen seen = run(*state, "a,b,crashes c,d,crashes,e", "hd5870",
                        (AnalyzeOptions){.workers = workers, .memory_mib = 1 << 16});
        assert_string_equal(text_string(&seen.results),
                            "a@hd5870 b@hd5870 c@hd5870 d@hd5870 e@hd5870 ");
    }
}

static void note_whether_held(void *context, const Request *request, const Analysis *analysis) {
    (void)request, (void)analysis;
    sigset_t held;
    sigprocmask(SIG_SETMASK, NULL, &held);
    *(int *)context = sigismember(&held, SIGINT);
}

// If it took its course there, the program would end with its workers unburied.
static void an_interrupt_waits_only_for_a_brief_delivery(void **state) {
    signal(SIGINT, SIG_DFL);
    for (int is_brief = 0; is_brief < 2; is_brief++) {
        int is_held = -1;
        analyze(requests_for(*state, "a", "hd5870"),
                &(AnalyzeOptions){.deliver = note_whether_held,
                                  .context = &is_held,
                                  .delivery_is_brief = is_brief});
        assert_int_equal(is_held, is_brief);
    }
}

static void no_worker_is_left(void **state) {
    run(*state, "a,crashes,b", "hd5870 hd7970", (AnalyzeOptions){.workers = 3});
    assert_int_equal(waitpid(-1, NULL, WNOHANG), -1);
    assert_int_equal(errno, ECHILD);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(results_keep_their_order_for_any_workers),
        cmocka_unit_test(a_crash_costs_only_its_kernel),
        cmocka_unit_test(a_hang_costs_only_its_kernel),
        cmocka_unit_test(memory_is_capped),
        cmocka_unit_test(equal_diagnostics_are_said_once),
        cmocka_unit_test(idle_workers_join_a_large_file),
        cmocka_unit_test(a_sibling_is_left_to_the_worker_that_can_reuse_its_code),
        cmocka_unit_test(a_crash_leaves_the_siblings_other_kernels),
        cmocka_unit_test(a_worker_goes_on_to_the_next_files),
        cmocka_unit_test(a_crash_leaves_the_same_workers_earlier_files),
        cmocka_unit_test(an_interrupt_waits_only_for_a_brief_delivery),
        cmocka_unit_test(no_worker_is_left),
    };
    return cmocka_run_group_tests(tests, create_test_arena, destroy_test_arena);
}
