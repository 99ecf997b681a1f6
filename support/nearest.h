// "Did you mean": the known name that is nearest to one that was mistyped.
#pragma once

#include "support/array.h"

// NULL if none is near enough to be what was meant. Case is ignored.
const char *nearest_name(const char *typed, StringList names);

// "; did you mean 'NAME'?", or "" if there is none.
const char *nearest_hint(Arena *arena, const char *typed, StringList names);
