// GPUs as the command line and the settings name them.
#pragma once

#include "gpus/gpus.h"
#include "support/diagnostics.h"

// Adds those that `name` stands for and the list lacks. It is one of the user's `own` GPUs, a card
// as gpu_find() takes it, an architecture, or "all".
bool gpus_add_named(Arena *arena, GpuList *list, const char *name, GpuList own, Location location,
                    Diagnostics *diagnostics);

// "vliw5", "vliw4", ...
StringList arch_ids(Arena *arena);

bool gpu_list_has(GpuList gpus, const Gpu *gpu);
