// Kernels often rely on macros that their host program defines.
#pragma once

#include "frontend/source.h"

// Where a header is missing, that is the likelier home of an unknown name.
#define MISSING_HEADER_NOTE "was not found; if the kernel needs it, give its folder with -I"

typedef bool CompileFunction(const SourceReader *reader, const Target *target, Module *module);

// If the reader's or the kernels' errors are about names that look like macros, makes one error of
// those, which lists them all and says how to define them.
void report_missing_macros(const SourceReader *reader, const Target *target, Module *module,
                           CompileFunction *compile);
