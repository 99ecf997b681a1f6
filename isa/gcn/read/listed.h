// A kernel as a listing or a code object holds it, before its instructions are decoded.
#pragma once

#include "isa/gcn/decode/machine_code.h"

// Some instructions' bytes.
typedef struct {
    const uint8_t *bytes;
    size_t size;
    uint64_t address;
    int line;         // of the disassembly that they were read from, or 0
    const char *text; // on that line
} EncodedSpan;

typedef struct {
    const char *symbol;
    const char *chip; // LLVM's name; NULL if the file doesn't say
    int line;         // where it starts, in a text
    bool is_declared; // as a kernel, and so not just a function
    int wave_size;    // 0 if the file doesn't say
    int group_size[3], group_dimensions, largest_group;
    int spilt_registers;
    StatedAmount resources[RESOURCE_COUNT];

    ARRAY(EncodedSpan) spans; // its code, where the file has the bytes
    int statement_count;      // the lines of its text that are no labels or directives
    const char *assembly;     // its code as text, or NULL
    IntList assembly_lines;   // the file's line for each of that text's
    IntList spill_lines;      // in order
} ListedKernel;

typedef ARRAY(ListedKernel) ListedKernels;

// Takes a figure under any of the names that AMD's tools and LLVM give it, and passes over others.
// Each of a group's dimensions is stated in turn.
void listed_state(ListedKernel *kernel, const char *key, size_t key_length, int64_t value);

// The last with that symbol, or NULL.
ListedKernel *listed_find(ListedKernels kernels, const char *symbol, size_t length);
