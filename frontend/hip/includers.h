// Kernels are often kept in a file that only makes sense where a program includes it.
#pragma once

#include "frontend/source.h"

// The programs in its folder or the one above that include the request's file, themselves or
// through headers there. They are in the order of their names.
StringList hip_find_includers(const SourceReader *reader);
