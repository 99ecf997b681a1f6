// The first kernel of an OpenCL source as a Program, with all of LLVM's objects freed.
#pragma once

#include "isa/compile.h"
#include "tests/unit/test.h"

#include <string.h>

static inline const Program *compile(Arena *arena, const char *source, const Gpu *gpu) {
    SourceRequest request = {.path = "k.cl"};
    ARRAY_PUSH(arena, &request.overlays, (SourceFile){"k.cl", source, strlen(source)});
    Diagnostics diagnostics = {.arena = arena};
    Module module = {0};
    assert_true(frontend_compile(arena, &request, &gpu->target, &module, &diagnostics));
    const Program *program = isa_compile(&module, module.kernels.items, &gpu->target,
                                         &(CompileOptions){0}, &diagnostics);
    module_dispose(&module);
    assert_non_null(program);
    return program;
}
