// Brings the GLSL of OpenGL 2, OpenGL ES, WebGL and Shadertoy to a version that glslang can turn
// into SPIR-V.
#pragma once

#include "frontend/kernel.h"
#include "frontend/tokens.h"

typedef struct {
    int version;
    bool is_es;
    bool is_for_vulkan; // it has words that only Vulkan knows
    bool is_rewritten;  // the version is one that glslang refuses, or has fixed-function variables
} GlslDialect;

GlslDialect glsl_dialect(const Tokens *tokens);

// Rewrites one file, main or included.
const char *glsl_rewrite(Tokens *tokens, GlslDialect dialect, Stage stage);

// The declarations that the rewritten files rely on. Those that go unused cost nothing.
const char *glsl_preamble(const Tokens *main, GlslDialect dialect, Stage stage);

// A Shadertoy shader has mainImage() in place of main().
bool glsl_is_shadertoy(const Tokens *main);
