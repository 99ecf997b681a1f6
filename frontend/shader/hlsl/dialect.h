// Rewrites what Microsoft's compilers accept and glslang does not: HLSL 2021's functions, effect
// files, Direct3D 9's samplers, and older habits.
#pragma once

#include "frontend/tokens.h"
#include "support/text.h"

typedef struct {
    const char *preamble;
    bool has_direct3d9_samplers;
    bool has_16_bit_types; // float16_t and the like, with which half has 16 bits too
} HlslDialect;

HlslDialect hlsl_rewrite(Tokens *tokens, Diagnostics *diagnostics);

// Its steps, each in a file of that name.
void hlsl_rewrite_scopes(Tokens *tokens);
void hlsl_rewrite_operators(Tokens *tokens);
void hlsl_rewrite_handles(Tokens *tokens, Diagnostics *diagnostics);
bool hlsl_rewrite_effect(Tokens *tokens); // returns whether there are Direct3D 9 samplers
void hlsl_rewrite_initializers(Tokens *tokens);
void hlsl_rewrite_raw_buffers(Tokens *tokens, Text *preamble);

// Whether "float3x4" is `scalar` with a size, or none, after it.
bool hlsl_is_type_of(const char *word, const char *scalar);

// fxc lets a `for` loop's variable live on after it. If that is what the error is about, moves the
// declaration out of the loop and returns true.
bool hlsl_widen_loop_variable(Tokens *tokens, Diagnostic error);

// Where min16float has 32 bits, an overload for it repeats the one for float. If that is what the
// error is about, removes the later of the two and returns true.
bool hlsl_drop_repeated_overload(Tokens *tokens, Diagnostic error);

// The construct that glslang lacks and that probably caused the error, or NULL.
const char *hlsl_missing_construct(const Tokens *tokens, Diagnostic error);
