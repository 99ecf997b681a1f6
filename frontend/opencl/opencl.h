// OpenCL C, in a file of its own or in the strings of a host program.
#pragma once

#include "frontend/source.h"

bool opencl_compile(const SourceReader *reader, const Target *target, Module *module);
