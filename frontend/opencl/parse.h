// One OpenCL C program to an unoptimised module.
#pragma once

#include "frontend/source.h"

// Compiles `program`, in place of what its path holds, into a module that module_create has made.
bool opencl_parse(const SourceReader *reader, SourceFile program, const Target *target,
                  Module *module);
