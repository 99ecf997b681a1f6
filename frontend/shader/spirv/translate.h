// SPIR-V's entry points to functions of an LLVM module, in the form that frontend.h describes but
// not yet optimised.
#pragma once

#include "frontend/frontend.h"

// Rewritten source puts this before a name that glslang would refuse. Kernels show it without.
#define RENAMED_PREFIX "kanalyze_"

// Code that rewriting adds says that it is from this file, and is charged to the line that calls
// it.
#define GENERATED_FILE "<kanalyze>"

typedef struct {
    const SourceRequest *request;
    const Target *target;
    Language language; // that the user wrote
    const char *name;  // of the module's one entry point, which is then taken whatever -k says
    Location entry;    // where the entry point stands in the source, if known
    int wave_size;     // that the source asks for, or 0
    bool has_facts;    // the source's compiler has filled in the module's facts
} SpirvOptions;

// Adds to `module`, which has its LLVM module already, a kernel for each entry point that the
// request selects. Returns false, with the reason in `diagnostics`, if there is none.
bool spirv_translate(const void *bytes, size_t length, const SpirvOptions *options, Module *module,
                     Diagnostics *diagnostics);
