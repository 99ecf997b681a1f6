// A program's entry points, and what each of them reaches.
#pragma once

#include "frontend/hlsl/tree.h"
#include "frontend/shader/stages.h"

typedef struct {
    EntryPoints points;
    ARRAY(HlslPass) passes; // for each of those: its function, and any arguments
} HlslEntries;

HlslEntries hlsl_find_entries(Arena *arena, const HlslProgram *program,
                              const SourceRequest *request);

// A uniform parameter that no technique gives a value becomes one of the program's loose uniforms.
HlslShader hlsl_shader_of(Arena *arena, HlslProgram *program, const EntryPoint *point,
                          const HlslPass *pass);

// Sets `is_reached` in just those definitions that the shader needs.
void hlsl_mark_reached(Arena *arena, HlslProgram *program, const HlslPass *pass);
