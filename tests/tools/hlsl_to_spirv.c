// Usage: hlsl_to_spirv PREFIX FILE [OPTION...]
//
// Writes the SPIR-V that the HLSL compiler makes of each entry point to PREFIX0.spv, PREFIX1.spv
// and so on, for spirv-val to judge. The options are -E, -D, -I and DXC's.
#include "frontend/hlsl/hlsl.h"
#include "support/diagnostic_lists.h"

#include <stdio.h>
#include <string.h>

static SourceRequest read_request(Arena *arena, char **words) {
    SourceRequest request = {.path = *words++, .language = LANGUAGE_HLSL};
    while (*words) {
        int length = hlsl_option_length(*words);
        if (strcmp(*words, "-E") == 0 && words[1]) {
            request.kernel = words[1];
            words += 2;
        } else if (!length) {
            ARRAY_PUSH(arena, &request.build_options, *words++);
        }
        while (length-- && *words)
            ARRAY_PUSH(arena, &request.dxc_options, *words++);
    }
    return request;
}

static bool save(const char *path, SpirvWords words) {
    FILE *file = fopen(path, "wb");
    if (!file)
        return false;
    size_t written = fwrite(words.items, sizeof *words.items, (size_t)words.count, file);
    return fclose(file) == 0 && written == (size_t)words.count;
}

int main(int argc, char **argv) {
    if (argc < 3)
        return 2;
    frontend_warm_up();
    Arena *arena = arena_create();
    SourceRequest request = read_request(arena, argv + 2);
    Module module = {.arena = arena};
    Diagnostics diagnostics = {.arena = arena};
    SourceReader reader = {arena, &request, &module.sources, &diagnostics};
    SourceFile file;
    HlslOutputs outputs = {0};
    bool is_done = source_read(&reader, request.path, &file) &&
                   hlsl_compile(arena, &reader, &file, &module, &outputs);
    for (int i = 0; i < outputs.count; i++) {
        const HlslOutput *output = &outputs.items[i];
        diagnostics_append(&diagnostics, &output->errors);
        is_done &=
            output->spirv.count && save(arena_printf(arena, "%s%d.spv", argv[1], i), output->spirv);
    }
    for (int i = 0; i < diagnostics.count; i++) {
        Location at = diagnostics.items[i].location;
        fprintf(stderr, "%s:%d:%d: %s\n", at.file ? at.file : "", at.line, at.column,
                diagnostics.items[i].message);
    }
    arena_destroy(arena);
    return !is_done;
}
