// Our own back end for VLIW5 and VLIW4. What it makes has yet to pass the checker.
#pragma once

#include "isa/compile.h"
#include "isa/vliw/machine/machine.h"

typedef struct {
    VliwProgram *program;   // NULL on failure, with the reason in the diagnostics
    const Slice *slice;     // NULL for a listing
    const char *operations; // what --emit asked for
} VliwCompiled;

// The results are in the module's arena.
VliwCompiled vliw_compile(Module *module, const ModuleKernel *kernel, const Target *target,
                          const CompileOptions *options, Diagnostics *diagnostics);

// Schedules a program's operations afresh, for a target of either architecture. The program's data
// flow must make sense; its slots and read ports need not.
VliwCompiled vliw_repack(Arena *arena, const VliwProgram *program, const Target *target,
                         const CompileOptions *options, Diagnostics *diagnostics);
