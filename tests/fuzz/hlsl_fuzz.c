// Finding entry points and rewriting HLSL take any text, however little it is like a shader.
#include "frontend/shader/hlsl/dialect.h"
#include "frontend/shader/hlsl/entries.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    Arena *arena = arena_create();
    Tokens tokens =
        tokens_scan(arena, "fuzz.hlsl", arena_strndup(arena, (const char *)bytes, length));
    hlsl_find_entries(&tokens, tokens.path);
    hlsl_rewrite(&tokens, &(Diagnostics){.arena = arena});
    tokens_render(&tokens);
    arena_destroy(arena);
    return 0;
}
