// One run of glslang, through its public C++ interface: in version 12, the one for C can't find an
// include.
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

#include "frontend/frontend.h"

typedef struct {
    bool is_for_vulkan; // else for OpenGL
    Stage stage;
    const char *path, *text;
    const char *preamble; // read before the text, but after its #version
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

#ifdef __cplusplus
}
#endif
