// Finds the OpenCL source among a host program's strings.
#pragma once

#include "frontend/source.h"

typedef struct {
    const char *source;       // with #line directives that lead back to the host program
    const char *first_kernel; // its name
    Location location;
} HostProgram;

typedef struct {
    ARRAY(HostProgram) programs; // strings that hold a kernel
    const char *shared_source;   // the other strings that look like OpenCL, such as helpers
    const char *hip_source;      // the strings that hold HIP's or CUDA's kernels, joined
} HostPrograms;

// The result is in `arena`. False if a limit was hit.
bool host_find_programs(Arena *arena, const SourceReader *reader, SourceFile host,
                        SourceFacts *facts, HostPrograms *found);
