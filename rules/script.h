// Reads the user's Lua files.
#pragma once

#include "rules/sandbox/sandbox.h"

// Takes the file in any encoding that a kernel may have.
bool script_read(Arena *arena, const char *path, Script *script, Diagnostics *diagnostics);
