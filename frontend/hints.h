#pragma once

#include "support/diagnostics.h"

// Kernels often rely on macros that their host program defines. If the first error is about an
// unknown name in capitals, adds to it how to define that.
void hint_at_missing_macro(Diagnostics *diagnostics);
