// The front end for HLSL, GLSL and SPIR-V. frontend/hlsl/ turns HLSL into SPIR-V, glslang does so
// with GLSL, and spirv/ turns that into LLVM.
#pragma once

#include "frontend/frontend.h"

// As frontend_compile, for a request whose language is one of the three.
bool shader_compile(Arena *arena, const SourceRequest *request, const Target *target,
                    Module *module, Diagnostics *diagnostics);

// Whether the bytes are WGSL, DXBC, DXIL or ShaderLab. If so, an error says how to get SPIR-V.
bool shader_refuse_foreign(const SourceFile *file, Diagnostics *diagnostics);

// "12.0.0"
const char *shader_glslang_version(void);
