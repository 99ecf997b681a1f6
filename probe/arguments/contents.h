// What a launch says of each object of a slice: its contents and its size.
#pragma once

#include "isa/slice/slice.h"
#include "probe/arguments/data.h"

// A member that --arg sets by itself.
typedef struct {
    int64_t offset, size;
    const uint8_t *bytes;
} GivenMember;

typedef struct {
    bool is_given; // as a whole, in `data`
    bool is_null;
    Data data;
    ARRAY(GivenMember) members;
    int64_t bytes; // 0 if its size is not known
    int64_t base;  // its first address: in the group's LDS, in a thread's scratch, or among buffers
} ObjectContents;

// One for each of the kernel's arguments, and then for the slice's other objects, if there is a
// slice. NULL, with the reason in `diagnostics`, if an --arg doesn't suit its argument.
ObjectContents *contents_read(Arena *arena, const Kernel *kernel, const Slice *slice,
                              const Launch *launch, Diagnostics *diagnostics);

// False unless all the bytes are given.
bool contents_load(const ObjectContents *contents, int64_t offset, int bytes, uint64_t *bits);
