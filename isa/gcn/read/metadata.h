// Takes the kernels' figures from the YAML of an assembly file's `.amdgpu_metadata`. LLVM's own
// reader of it would print its complaints.
#pragma once

#include "isa/gcn/read/listed.h"

// An item of the list of kernels.
typedef struct {
    const char *symbol; // NULL if it names none
    StringList lines;   // from the column of its keys on
} MetadataEntry;

typedef ARRAY(MetadataEntry) MetadataEntries;

MetadataEntries metadata_split(Arena *arena, StringList lines);
void metadata_state(const MetadataEntry *entry, ListedKernel *kernel);
