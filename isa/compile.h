// A kernel to a Program, by the back end for its target.
#pragma once

#include "frontend/frontend.h"
#include "isa/program.h"

typedef enum { EMIT_NOTHING, EMIT_LLVM, EMIT_OPS } Emit;

typedef struct {
    Emit emit;
    bool as_written; // don't shorten chains
    bool repack;     // schedule a listing's operations afresh
    bool bare;       // TeraScale, for teaching: value arguments arrive in registers, and what is
                     // stored just stays in one, so that there is no address arithmetic
    bool expression; // the listing is the text of `pack -e`
    bool record_why; // TeraScale: keep the operations that each bundle passed over
    int group_size;  // the threads in a group, where the launch says; else 0
    struct GcnGenerators *generators; // kept between compiles (isa/gcn/gcn.h); may be NULL
} CompileOptions;

// The Program is in the module's arena. Returns NULL with the reason in `diagnostics`. The module's
// other kernels stay as they were. May abort, so call it in a worker.
Program *isa_compile(Module *module, const ModuleKernel *kernel, const Target *target,
                     const CompileOptions *options, Diagnostics *diagnostics);

// Whether two targets are so alike that one's code is often the other's too.
bool isa_are_siblings(const Target *a, const Target *b);

// Just what isa_compile() would give for `target` from the same module and options, if that is
// known to be the code of `program`; else NULL. The two share their parts.
Program *isa_reuse(Arena *arena, const Program *program, const Target *target);

// Reads and checks a listing or a code object, which may hold several kernels. Gives those that are
// right.
typedef ARRAY(Program *) ProgramList;
ProgramList isa_read_listing(Arena *arena, const SourceFile *listing, const Target *target,
                             const CompileOptions *options, Diagnostics *diagnostics);

// The same for the text of `pack -e`, which is one kernel.
ProgramList isa_pack_expression(Arena *arena, const SourceFile *expression, const Target *target,
                                const CompileOptions *options, Diagnostics *diagnostics);
