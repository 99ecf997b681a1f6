// The GPUs that the settings name, and those that they describe.
#pragma once

#include "gpus/gpus.h"
#include "rules/settings/entries.h"

// A list of ids, architectures and "all".
GpuList settings_gpu_list(Entry entry, GpuList own);

// The table of `custom_gpus`: each is a known card with some figures changed.
GpuList settings_custom_gpus(Entry entry);
