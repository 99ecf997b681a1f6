// Notes in a Profile each thing that its figures rest on and that the user didn't say.
#pragma once

#include "probe/measure/patterns.h"
#include "probe/profile.h"

// If no time would make sense under those guesses, it also lists the arguments that one needs.
void record_guesses(Arena *arena, Profile *profile, const Counts *mean, const Patterns *patterns);
