// C's integer arithmetic on macros, as it is typed in sizes and in conditions.
#pragma once

#include "probe/launch.h"

// Evaluates the expression at `*text`, and moves that past it and past any spaces. Returns NULL, or
// what is wrong with it.
const char *arithmetic_evaluate(Arena *arena, const char **text, NamedValues macros,
                                int64_t *value);
