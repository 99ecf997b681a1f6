// The HLSL compiler takes any text, however little it is like a shader. Clang's preprocessor is
// left out, so that the time goes to our own code.
#include "frontend/hlsl/hlsl.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    Arena *arena = arena_create();
    SourceRequest request = {.path = "absent/fuzz.hlsl"};
    Module module = {.arena = arena};
    SourceReader reader = {arena, &request, &module.sources, &(Diagnostics){.arena = arena}};
    HlslLexer lexer = {.arena = arena, .spelling_indices = {.arena = arena}};
    Location start = {request.path, 1, 1};
    hlsl_lex(&lexer, arena_strndup(arena, (const char *)bytes, length), start, start);
    HlslOptions options = {.version = length % 2 ? HLSL_2018 : HLSL_2021};
    hlsl_compile_tokens(&lexer, options, &reader, &module, &(HlslOutputs){0});
    arena_destroy(arena);
    return 0;
}
