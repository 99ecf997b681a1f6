// OpenCL programs that a C or C++ host program keeps in strings.
#pragma once

#include "frontend/source.h"

// Compiles them all, unoptimised, into a module that module_create has made. A program with errors
// costs only its own kernels.
bool host_parse(const SourceReader *reader, SourceFile host, const Target *target, Module *module);
