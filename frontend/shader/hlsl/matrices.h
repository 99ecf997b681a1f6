#pragma once

namespace glslang {
class TIntermediate;
}

// Rewrites the operations on matrices that glslang parses but can't make SPIR-V of.
void hlsl_split_matrix_operations(glslang::TIntermediate &tree);
