#pragma once

#include "frontend/source.h"

// Some projects wrap each kernel file in R"( )" or STRINGIFY( ), to #include it as a string. Gives
// such a file with spaces in place of the wrapping, and any other as it is.
SourceFile without_quoting(Arena *arena, SourceFile file);
