// A checked program to SPIR-V, one shader at a time.
#pragma once

#include "frontend/hlsl/generate/writer.h"
#include "frontend/hlsl/options.h"
#include "frontend/hlsl/tree.h"

// The definitions that the shader reaches must be marked, and free of errors. No words, and a
// diagnostic, if it asks for what its stage can't do, or passes a limit.
SpirvWords hlsl_generate(Arena *arena, const HlslProgram *program, const HlslShader *shader,
                         const HlslOptions *options, Diagnostics *diagnostics);
