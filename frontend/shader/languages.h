// Each source language's way to the module's kernels, which are then still to be optimised.
#pragma once

#include "frontend/shader/spirv/translate.h"
#include "frontend/source.h"

typedef struct {
    Arena *scratch;
    SourceReader reader;
    const Target *target;
    Module *module;
} ShaderJob;

bool glsl_translate(const ShaderJob *job, const SourceFile *file);
