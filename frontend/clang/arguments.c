#include "frontend/clang/clang.h"

#include "frontend/finish.h"

void clang_add_argument(ClangJob *job, const char *format, ...) {
    va_list values;
    va_start(values, format);
    ARRAY_PUSH(job->reader->arena, &job->arguments,
               arena_vprintf(job->reader->arena, format, values));
    va_end(values);
}

void clang_add_chip(ClangJob *job, const Target *target, bool must_flush_denormals) {
    clang_add_argument(job, "-triple=%s", module_triple(target));
    clang_add_argument(job, "-target-cpu");
    clang_add_argument(job, "%s", target->name);
    if (target->arch == ARCH_RDNA) {
        clang_add_argument(job, "-target-feature");
        clang_add_argument(job, "+wavefrontsize%d", target->wave_size);
    }
    if (must_flush_denormals || flushes_denormals(target))
        clang_add_argument(job, "-fdenormal-fp-math-f32=preserve-sign");
}
