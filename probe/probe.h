// A Program and a Launch to a Profile, by running the program's slice for a sample of the threads.
#pragma once

#include "probe/profile.h"

// Returns NULL, with the reason in `diagnostics`, if the program can't be launched so. The Profile
// points at the launch and at the program's slice.
const Profile *probe(Arena *arena, const Program *program, const Launch *launch, const Gpu *gpu,
                     Diagnostics *diagnostics);

// Whether probe() would give the same for this program and GPU, under the profile's launch.
bool profile_serves(const Profile *profile, const Program *program, const Gpu *gpu);
