// Launch sizes as people type them: "1920,1080", "16x16", "4096/TILE", "1<<20", "1e6".
#pragma once

#include "probe/launch.h"
#include "support/diagnostics.h"

// Fills all three sizes, with 1 for those left out. Returns NULL, or what is wrong with the text.
const char *sizes_evaluate(Arena *arena, const char *text, NamedValues macros, int64_t sizes[3]);

// "16777216" for "16,777,216". NULL unless the text can be one number with its thousands parted.
const char *sizes_ungrouped(Arena *arena, const char *text);
