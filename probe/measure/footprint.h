// Traces the typical group and its neighbours, to find what no single wavefront shows: the bytes
// that the launch can't avoid moving, how often a group uses each, the memory channels that it
// reaches, and the barriers that its wavefronts don't all get to.
#pragma once

#include "probe/measure/patterns.h"
#include "probe/profile.h"

// The profile has its frequencies. A barrier that diverges is noted in `blocks`.
void footprint_find(Profile *profile, const Patterns *patterns, BlockNotes *blocks);
