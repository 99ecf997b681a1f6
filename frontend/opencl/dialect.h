// The OpenCL C that a chip offers, as Clang's arguments.
#pragma once

#include "frontend/clang/clang.h"

typedef struct {
    bool has_doubles, has_halves; // the types can be named, whether or not the chip has them
    bool float_literals;          // 0.5 is a float
    const char *standard;         // as in -cl-std=; NULL for the request's
    bool samples_writable;        // a read_write image can be read through a sampler
} OpenclDialect;

// A job's word_bits are the Aspects that the source asked about, and these.
enum { SIGN_OF_VERSION_2 = 1 << 16, SIGN_OF_CXX = 1 << 17, SIGN_OF_READ_WRITE = 1 << 18 };

// Sets the job's arguments, and adds the headers that they name to its stand-ins, of which the
// first is the main file.
void dialect_configure(ClangJob *job, const Target *target, OpenclDialect dialect);
