// Tells a header from a file of kernels. A header may lean on what its includer defines, so
// compiling it alone would give errors that aren't there.
#pragma once

#include "frontend/frontend.h"

// By its extension, or because no word outside its comments could start a kernel or entry point.
bool looks_like_header(SourceFile file, Language language);
