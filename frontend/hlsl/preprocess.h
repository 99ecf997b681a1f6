// HLSL through Clang's preprocessor, to tokens. The pragmas that matter are taken in on the way.
#pragma once

#include "frontend/hlsl/lexer.h"
#include "frontend/hlsl/options.h"
#include "frontend/source.h"

// Unity's `#pragma kernel Blur RADIUS=4 FAST`.
typedef struct {
    const char *name;
    StringList macros;
} UnityKernel;

typedef struct {
    HlslLexer lexer;
    ARRAY(UnityKernel) kernels;
} HlslText;

// `macros` are defined before the request's own. False, with diagnostics, on an error.
bool hlsl_preprocess(Arena *arena, const SourceReader *reader, const SourceFile *file,
                     const HlslOptions *options, StringList macros, SourceFacts *facts,
                     HlslText *text);
