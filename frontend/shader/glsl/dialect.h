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

// The text after a directive's name, if it is that directive; else NULL.
char *glsl_directive_operands(const Tokens *tokens, int index, const char *name);

// What a directive names, if it is libretro's `#pragma stage`.
Stage glsl_pragma_stage(const Tokens *tokens, int directive);

// calls.c
void glsl_order_arguments(Tokens *tokens);

// integer_dots.c: takes the extension's directive out, and returns what to declare in its place.
const char *glsl_integer_dots(Tokens *main);
