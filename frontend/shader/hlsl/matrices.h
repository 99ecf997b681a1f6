#pragma once

#include "frontend/shader/glslang.h"

namespace glslang {
class TIntermediate;
}

// Rewrites the operations on matrices that glslang parses but gets wrong. Returns where matrices
// are compared, which can't be mended; that has no line if they never are.
Location hlsl_split_matrix_operations(glslang::TIntermediate &tree);
