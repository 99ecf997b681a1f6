#pragma once

#include <stdbool.h>

// Whether a host program is one for HIP or CUDA rather than for OpenCL.
bool source_is_hip_program(const char *text);
