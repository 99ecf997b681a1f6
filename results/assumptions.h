// The sentences for an estimate's guesses: one for each kind, with the option that overrules it.
#pragma once

#include "estimators/estimate.h"

StringList assumptions_of(Arena *arena, const Kernel *kernel, const Estimate *estimate);
