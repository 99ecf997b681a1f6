// Turns what the sample counted and noted into a Profile's figures.
#pragma once

#include "probe/measure/sample.h"
#include "probe/profile.h"

void conclude_counts(Arena *arena, Profile *profile, const LaunchSample *sample,
                     const Patterns *patterns);

// Once the barriers have been compared.
void conclude_branches(Profile *profile, const RunState *state, const Counts *mean);

// Gives trips to the loops that only another guess would enter.
void conclude_unreached_loops(Profile *profile, const Counts *explored);
