// A kernel of a listing or a code object to a Program.
#pragma once

#include "isa/gcn/read/listed.h"
#include "isa/program.h"

// The program is in `arena`. NULL, with a diagnostic, if its code can't be read as the target's.
// NULL without one for a function that is no kernel.
Program *gcn_listed_program(Arena *arena, const char *path, ListedKernel listed,
                            const Target *target, Diagnostics *diagnostics);
