// Kernels often rely on macros that their host program defines.
#pragma once

#include "support/diagnostics.h"

#define MISSING_HEADER_NOTE "was not found; if the kernel needs it, give its folder with -I"

// The name that an error says is not declared, or NULL.
const char *unknown_name_in(Arena *arena, const Diagnostic *diagnostic);

// If such names look like macros, makes one error of theirs, which lists them all and says how to
// define them. It also cuts a long list of errors short.
void hint_at_missing_macros(Diagnostics *diagnostics);
