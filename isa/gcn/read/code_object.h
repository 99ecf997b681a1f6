// Reads AMD's code objects, which are ELF files, and the offload bundles that hold several.
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

#include "isa/gcn/read/listed.h"

typedef struct {
    const char *bytes;
    size_t size;
} ByteRange;

// bundle.c: whether the bytes start as those of a code object or a bundle do, of any vendor.
bool gcn_is_binary(ByteRange file);

// Adds the functions of every code object in a binary file. Returns what is wrong with
// the file, or NULL.
const char *gcn_read_binary(Arena *arena, ByteRange file, ListedKernels *kernels);

// code_object.cpp: likewise for one code object.
const char *gcn_read_code_object(Arena *arena, ByteRange object, const char *chip,
                                 ListedKernels *kernels);

// Fills all of `to` from zlib's or Zstandard's format. False if the data don't give that much.
bool gcn_decompress(bool is_zstd, ByteRange from, char *to, size_t size);

#ifdef __cplusplus
}
#endif
