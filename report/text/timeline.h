// --timeline: what each wavefront of one compute unit does, drawn in characters.
#pragma once

#include "report/text/sections.h"

// Prints nothing if the result has no timeline.
void print_timeline(const KernelView *view, const Result *result);

const char *wave_state_name(WaveState state); // "waits for memory"
