// Lua files: the user's, and those that are built in.
#pragma once

#include "rules/sandbox/sandbox.h"
#include "support/embedded.h"

// Takes the file in any encoding that a kernel may have.
bool script_read(Arena *arena, const char *path, Script *script, Diagnostics *diagnostics);

static inline Script script_embedded(const EmbeddedFile *file) {
    return (Script){file->name, file->bytes, file->size};
}
