// Any text is either an expression, which becomes a kernel, or gets exactly one error.
#include "driver/pack/expression.h"

#include <stdint.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena *arena = arena_create();
    Diagnostics diagnostics = {.arena = arena};
    const char *kernel =
        expression_to_kernel(arena, arena_strndup(arena, (const char *)data, size), &diagnostics);
    if (diagnostics.count != (kernel ? 0 : 1))
        abort();
    arena_destroy(arena);
    return 0;
}
