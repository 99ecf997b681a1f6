// Rewrites what Microsoft's compilers accept and glslang does not: HLSL 2021's functions, effect
// files, Direct3D 9's samplers, and older habits.
#pragma once

#include "frontend/shader/tokens.h"
#include "support/text.h"

typedef struct {
    const char *preamble;
    bool has_direct3d9_samplers;
    bool has_16_bit_types; // float16_t and the like, with which half has 16 bits too
} HlslDialect;

HlslDialect hlsl_rewrite(Tokens *tokens);

// Two of its steps. The first returns whether there are Direct3D 9 samplers.
bool hlsl_rewrite_effect(Tokens *tokens);
void hlsl_rewrite_raw_buffers(Tokens *tokens, Text *preamble);

// fxc lets a `for` loop's variable live on after it. If that is what the error is about, moves the
// declaration out of the loop and returns true.
bool hlsl_widen_loop_variable(Tokens *tokens, Diagnostic error);

// The construct that glslang lacks and that probably caused the error, or NULL.
const char *hlsl_missing_construct(const Tokens *tokens, Diagnostic error);
