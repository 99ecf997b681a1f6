#pragma once

#include "frontend/source.h"

// HIP's or CUDA's device code, as frontend_compile promises.
bool hip_compile(const SourceReader *reader, const Target *target, Module *module);
