// Clang's preprocessor for languages other than OpenCL C. It adds includes and macros to `facts`.
#pragma once

#include "frontend/source.h"

// The main file, with its includes and macros expanded, the request's -D, -U, -I and -include
// applied, and `#line N "path"` wherever lines jump.
// Unknown pragmas are kept. NULL, with diagnostics, on an error.
const char *preprocess(const SourceReader *reader, const SourceFile *main, SourceFacts *facts);

// A dry run, for a language whose own preprocessor would expand a macro without end.
bool preprocess_stays_within_limits(const SourceReader *reader, const SourceFile *main,
                                    SourceFacts *facts);
