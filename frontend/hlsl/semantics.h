// The semantics that mean something to the hardware, in Direct3D 10's spelling and in 9's.
#pragma once

#include "frontend/hlsl/tree.h"

#include <spirv/unified1/spirv.h>

// Where a semantic has its meaning. Anywhere else it is the name of an ordinary varying.
typedef enum {
    HLSL_COMPUTE_INPUT = 1,
    HLSL_VERTEX_INPUT = 2,
    HLSL_VERTEX_OUTPUT = 4,
    HLSL_PIXEL_INPUT = 8,
    HLSL_PIXEL_OUTPUT = 16,
} HlslPort;

#define HLSL_RENDER_TARGET SpvBuiltInMax

typedef struct {
    const char *name;
    unsigned ports;
    SpvBuiltIn builtin;
    HlslScalar scalar;
    int count;   // of components; 0 for an array of as many as the shader declares
    bool is_old; // Direct3D 9's
} HlslSystemValue;

HlslPort hlsl_port(Stage stage, bool is_output);

// NULL if it is none at any of these ports. [[vk::builtin]] counts as a semantic.
const HlslSystemValue *hlsl_system_value(const HlslAttributes *attributes, unsigned ports);

// The number at the end of the semantic, as in SV_Target2.
int hlsl_semantic_index(const char *semantic);

// What the semantics of some declarations, and of their fields, amount to.
typedef struct {
    bool has_any;
    unsigned ports; // of those that tell the stage by themselves
    bool has_position, has_old_position, has_old_target;
} HlslSemantics;

HlslSemantics hlsl_semantics_of(const HlslType *type, const HlslAttributes *attributes);
HlslSemantics hlsl_function_semantics(const HlslFunction *function, bool of_outputs);
