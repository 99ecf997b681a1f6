// A launch as the layer caught it.
#pragma once

#include "frontend/kernel.h"
#include "layer/protocol.h"
#include "probe/launch.h"

// Adds the sizes and the arguments. `bytes` are the file that came with the question, into which
// the launch then points.
void launch_add_caught(Arena *arena, Launch *launch, const Kernel *kernel,
                       const LayerQuestion *question, const uint8_t *bytes, size_t size);

// Once it has been estimated: forgets the buffers' contents, and spells the numbers and the sizes
// of local memory as --arg does, for the reports.
void launch_keep_for_reports(Arena *arena, Launch *launch, const Kernel *kernel,
                             const KernelFacts *facts);
