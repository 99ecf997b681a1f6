// Tells a header from a file of kernels. A header may lean on what its includer defines, so
// compiling it alone gives errors that aren't there.
#pragma once

#include "frontend/frontend.h"

bool has_header_extension(const char *path);

// Whether no word outside its comments could start a kernel or an entry point. A macro still might.
bool looks_like_header(SourceFile file, Language language);
