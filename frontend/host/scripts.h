// The tokens of the host languages that Clang can't read: Python and Rust.
#pragma once

#include "frontend/host/placed_text.h"

typedef enum { SCRIPT_NONE, SCRIPT_PYTHON, SCRIPT_RUST } ScriptLanguage;

typedef struct {
    void *state;
    void (*take_string)(void *state, const PlacedText *value, Location location);
    void (*take_other)(void *state, const char *spelling); // a Python statement ends with ";"
} ScriptListener;

ScriptLanguage script_language_of(SourceFile file);

void script_scan(Arena *arena, SourceFile file, ScriptLanguage language, ScriptListener listener);
