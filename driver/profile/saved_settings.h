// --save-settings: the macros, launches and arguments that the program used, as a kanalyze.lua.
#pragma once

#include "driver/output/guard.h"
#include "driver/profile/recorder.h"

// True if there is no such file, or if it is just as --save-settings wrote it.
bool settings_may_be_saved(Arena *arena, const char *path, Diagnostics *diagnostics);

void settings_save(Arena *arena, const char *path, const Recording *recording,
                   const RunRecorder *recorder, Diagnostics *diagnostics);
