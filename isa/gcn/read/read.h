// GCN, RDNA and CDNA code that another compiler made: assembly, disassembly, code objects and
// offload bundles.
#pragma once

#include "frontend/source.h"
#include "isa/compile.h"

// Whether the path ends as those of assembly files and code objects do.
bool gcn_names_listing(const char *path);

// As source_read(), but a binary file of code is taken as it is.
bool gcn_load_listing(const SourceReader *reader, const char *path, SourceFile *file);

// Whether gcn_read_listing() is for this file, if only to say that it is another vendor's.
bool gcn_claims_listing(const SourceFile *file);

// A card for each chip that the file names, or else for the one that its instructions suggest.
GpuList gcn_listing_gpus(Arena *arena, const SourceFile *file);

// As isa_read_listing().
ProgramList gcn_read_listing(Arena *arena, const SourceFile *file, const Target *target,
                             Diagnostics *diagnostics);
