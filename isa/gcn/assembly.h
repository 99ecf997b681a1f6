// Reads the assembly that LLVM prints for one kernel.
#pragma once

#include "isa/gcn/tracing.h"
#include "isa/program.h"
#include "isa/slice/decode/decode.h"

// Fills in the instructions, blocks, listing and resources of a program that has its kernel, target
// and slice. Changes `assembly`. False, with a diagnostic, for an instruction of unknown
// cost.
bool gcn_read_assembly(Arena *arena, Arena *scratch, char *assembly, const Tracing *tracing,
                       const SlicedFunction *sliced, Program *program, Diagnostics *diagnostics);
