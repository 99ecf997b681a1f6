// Runs the program under the layer, and serves the layer in each of its processes until all end.
#pragma once

#include "driver/profile/recorder.h"

typedef struct {
    RunRecorder *recorder; // NULL if the program could not be started
    int status;            // the program's, as a shell gives it
    bool was_interrupted;
} SessionEnd;

SessionEnd session_run(Arena *arena, const Options *options, Recording *recording,
                       Diagnostics *diagnostics);
