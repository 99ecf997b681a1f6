#include "frontend/shader/crash_guard.h"

#include "support/arena.h"

#include <setjmp.h>
#include <signal.h>

enum { HANDLER_STACK_BYTES = 128 << 10 };

// The handler has a stack of its own, in case the fault is an overflow, and finds its way back at
// the bottom of that stack.
static void escape(int signal) {
    stack_t stack;
    sigaltstack(NULL, &stack);
    siglongjmp(*(sigjmp_buf *)stack.ss_sp, signal);
}

static bool completes(void (*work)(void *context), void *context, sigjmp_buf *way_back) {
    if (sigsetjmp(*way_back, true))
        return false;
    work(context);
    return true;
}

bool crash_guard(void (*work)(void *context), void *context) {
    Arena *arena = arena_create();
    stack_t stack = {.ss_sp = arena_alloc(arena, 1, HANDLER_STACK_BYTES),
                     .ss_size = HANDLER_STACK_BYTES};
    stack_t earlier_stack;
    struct sigaction action = {.sa_handler = escape, .sa_flags = SA_ONSTACK}, earlier_action;
    sigaltstack(&stack, &earlier_stack);
    sigaction(SIGSEGV, &action, &earlier_action);
    bool completed = completes(work, context, stack.ss_sp);
    sigaction(SIGSEGV, &earlier_action, NULL);
    sigaltstack(&earlier_stack, NULL);
    arena_destroy(arena);
    return completed;
}
