// Selection: a prepared LLVM function to a graph of TeraScale operations.
#pragma once

#include "isa/compile.h"
#include "isa/slice/decode/decode.h"
#include "isa/vliw/compiler/graph/graph.h"

// The graph is in `arena`. Fills in the program's bindings, samplers, constant data and LDS size,
// from the module's arena. NULL, with a diagnostic, if the function holds what can't be compiled.
OpGraph *select_graph(Arena *arena, const Module *module, const SlicedFunction *sliced,
                      const CompileOptions *options, VliwProgram *program,
                      Diagnostics *diagnostics);
