// Ties machine code to the IR that it came from. For the time of code generation each IR
// instruction has a line number of its own, which its machine instructions inherit.
#pragma once

#include "isa/gcn/generate/pipeline.h"
#include "isa/gcn/lower/lower.h"
#include "isa/program.h"
#include "isa/slice/decode/decode.h"

typedef struct {
    LLVMValueRef instruction; // NULL for none, and for a memcpy or memset
    int address_space;        // -1 for an image
} TracedAccess;

// What one of those line numbers stands for.
typedef struct {
    LLVMMetadataRef debug_location; // the source's; may be NULL
    LLVMValueRef loop;              // a branch's llvm.loop, whose locations passes would copy
    Location location;
    TracedAccess read, write; // in the final IR; an atomic is both
} TracedLine;

typedef struct {
    LLVMMetadataRef subprogram; // the source's
    unsigned loop_kind;
    ARRAY(TracedLine) lines; // by number; 0 stands for nothing
} Tracing;

Tracing tracing_begin(Lowering *lowering);

static inline const TracedLine *tracing_line(const Tracing *tracing, long number) {
    return &tracing->lines.items[number > 0 && number < tracing->lines.count ? number : 0];
}

// Notes the final function's accesses, and gives it the source's locations back.
void tracing_end(Tracing *tracing, LLVMValueRef function);

// Then gives the code's program its accesses and blocks in that function's slice, and its spilt
// bytes.
void tracing_tie(const Tracing *tracing, const GeneratedCode *generated,
                 const SlicedFunction *sliced, Program *program);
