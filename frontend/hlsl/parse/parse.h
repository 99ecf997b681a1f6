// Tokens to a checked program.
#pragma once

#include "frontend/hlsl/options.h"
#include "frontend/hlsl/tree.h"

// Takes the lexer's tokens. False if there are errors outside the program's definitions, which
// then go into `diagnostics`; those within them stay there, for entries.c to judge.
bool hlsl_parse(HlslLexer *lexer, const HlslOptions *options, HlslProgram *program,
                Diagnostics *diagnostics);
