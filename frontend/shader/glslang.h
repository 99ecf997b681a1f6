// One run of glslang, whose C interface can't name an HLSL entry point or find an include.
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

#include "frontend/frontend.h"

typedef enum { DIALECT_HLSL, DIALECT_DIRECT3D9, DIALECT_VULKAN, DIALECT_OPENGL } Dialect;

typedef struct {
    Dialect dialect;
    Stage stage;
    const char *path, *text;
    const char *preamble; // read before the text, but after its #version
    const char *entry;
    bool has_16_bit_types;
    // Finds what `#include "name"` in `includer` means; NULL if the text has no includes.
    bool (*include)(void *context, const char *name, const char *includer, int depth,
                    SourceFile *found);
    void *context;
} GlslangRequest;

typedef struct {
    const void *spirv; // not optimised, with lines; NULL on an error
    size_t spirv_bytes;
    const char *log;
    ShaderTables tables;
} GlslangResult;

GlslangResult glslang_compile(Arena *arena, const GlslangRequest *request);

// Adds the log's errors, and at least one.
void glslang_report(const char *log, const char *path, Diagnostics *diagnostics);

// The first of them, in `arena`.
Diagnostic glslang_first_error(Arena *arena, const char *log, const char *path);

#ifdef __cplusplus
}
#endif
