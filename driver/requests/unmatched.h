// Finds the options that name something no kernel of the run has, which would else be ignored.
#pragma once

#include "driver/options/options.h"

typedef struct Unmatched Unmatched;

Unmatched *unmatched_create(Arena *arena, const Options *options);
void unmatched_observe(Unmatched *unmatched, const Analysis *analysis);

// A name that matches nothing is an error. A line is only a warning, since the compiler may have
// unrolled the loop or removed the branch.
void unmatched_report(const Unmatched *unmatched, Diagnostics *diagnostics);
