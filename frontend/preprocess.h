// Clang's preprocessor for languages other than OpenCL C. It adds includes and macros to `facts`.
#pragma once

#include "frontend/source.h"

// A dry run, for a language whose own preprocessor would expand a macro without end.
bool preprocess_stays_within_limits(const SourceReader *reader, const SourceFile *main,
                                    SourceFacts *facts);
