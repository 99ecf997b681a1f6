// Loads, stores and atomics. Data that the launch gives is read, and what the kernel puts in local
// and private memory is kept. Any other load gives a stand-in: a function of its address, in a
// range that suits the value's use.
#pragma once

#include "probe/run/wavefront.h"

void memory_run(SliceWave *wave, const SliceOp *op, LaneValues *out);

// For a value that comes from neither memory nor arithmetic, such as a texel.
void memory_stand_in(SliceWave *wave, const SliceOp *op, LaneValues *out);

// Gives each lane's offset in the access's object, and returns what is known of the address. An
// offset that rests on stand-ins is kept within the object.
const LaneValues *memory_offsets(const SliceWave *wave, const SliceAccess *access,
                                 uint64_t offsets[MOST_LANES]);
