// Splits a text into its kernels: LLVM's assembly, a disassembly by llvm-objdump or AMD's tools,
// one of our own listings, or code written by hand.
#pragma once

#include "isa/gcn/read/listed.h"

// Whether any line holds an instruction or a directive of GCN's.
bool gcn_is_assembly(const char *text);

// Adds the text's functions. Returns false, with a diagnostic, for a directive that can't be
// obeyed.
bool gcn_split_text(Arena *arena, const char *path, const char *text, ListedKernels *kernels,
                    Diagnostics *diagnostics);

// The chip that a text names as "gfx90a", or NULL.
const char *gcn_chip_named_in(Arena *arena, const char *text);
