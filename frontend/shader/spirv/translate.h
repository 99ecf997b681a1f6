// SPIR-V's entry points to functions of an LLVM module, in the form that frontend.h describes but
// not yet optimised.
#pragma once

#include "frontend/frontend.h"

// Rewritten source puts this before a name that glslang would refuse. Kernels show it without.
#define RENAMED_PREFIX "kanalyze_"

#define MERGED_BUFFERS_NOTE "the buffers of the array '%s' are taken to be one and the same"

// Code that rewriting adds says that it is from this file, and is charged to the line that calls
// it.
#define GENERATED_FILE "<kanalyze>"

typedef struct {
    const SourceRequest *request;
    const Target *target;
    Language language; // that the user wrote
    Location entry;    // where the entry point stands in the source, if known
    // Constant buffers are packed by Direct3D's rules, which glslang's offsets only come near.
    bool packs_as_direct3d;
    bool has_facts; // the source's compiler has filled in the module's facts
} SpirvOptions;

// Adds to `module`, which has its LLVM module already, a kernel for each entry point that the
// request selects. Returns false, with the reason in `diagnostics`, if there is none.
bool spirv_translate(const void *bytes, size_t length, const SpirvOptions *options, Module *module,
                     Diagnostics *diagnostics);
