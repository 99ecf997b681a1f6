// Clang, run in this process on files that come through our reader.
#pragma once

#include "frontend/source.h"

enum { MAX_EXPANSION_TOKENS = 1000000 }; // from one use of a macro

// Errors about what AMD's own compiler accepted.
typedef enum {
    OBJECTION_ACCESS_QUALIFIER,  // __read_only or __write_only on what is no image
    OBJECTION_UNPLACED_CONSTANT, // a variable outside functions that is not __constant
    OBJECTION_MIXED_PRECISION,   // an ambiguous call, or a double beside a vector of floats
} ObjectionKind;

typedef struct {
    ObjectionKind kind;
    Location location;
    const char *path; // with `offset`, where the token is spelt
    size_t offset;
} Objection;

typedef struct {
    const SourceReader *reader;
    const char *path;
    StringList arguments;  // for `clang -cc1`; the request's -D, -U, -I and -include follow them
    SourceFiles stand_ins; // what Clang sees in place of these files, which need not exist
    ARRAY(Objection) objections;
} ClangJob;

// Compiles OpenCL C, unoptimised, in place of module->ir, and lists the kernels.
bool clang_compile(ClangJob *job, Module *module);

// The preprocessor's output, or NULL.
const char *clang_preprocess(ClangJob *job);
