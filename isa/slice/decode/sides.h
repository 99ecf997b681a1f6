// The IR of `if (c) return; work` is that of `if (!c) work`, but a user who says how often a branch
// is taken means the source's condition. This finds the side on which that holds.
#pragma once

#include "isa/slice/decode/paths.h"

int find_then_side(const SliceDecoder *decoder, const ForcedPath paths[2]);
