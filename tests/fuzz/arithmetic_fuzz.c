// Feeds the arithmetic of --where and of sizes. The input is also the value of a macro.
#include "driver/options/arithmetic.h"
#include "driver/options/sizes.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena *arena = arena_create();
    const char *text = arena_strndup(arena, (const char *)data, size), *rest = text;
    NamedValues macros = {(NamedValue[]){{"A", "16"}, {"B", "A / 3"}, {"SELF", text}}, 3, 3};
    int64_t values[3];
    arithmetic_evaluate(arena, &rest, macros, values);
    sizes_evaluate(arena, text, macros, values);
    arena_destroy(arena);
    return 0;
}
