#pragma once

#include "frontend/source.h"

// AMD's C++ dialect lets a kernel be a template, and names each instance with `mangled_name`. Makes
// the template a plain function and each instance a kernel that calls it, on the same lines.
SourceFile without_kernel_templates(Arena *arena, SourceFile file);
