// Sends a block's lanes on. Where their condition is not known, a share of them is taken to meet
// it.
#pragma once

#include "probe/run/wavefront.h"

void branch_from_block(SliceWave *wave);
