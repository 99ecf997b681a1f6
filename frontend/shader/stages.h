// Chooses among a file's entry points, and explains when there is nothing to choose.
#pragma once

#include "frontend/frontend.h"

typedef struct {
    const char *name;
    Location location;
    Stage stage;
    const char *other_stage; // the name of one that is not analysed: "geometry"
    const char *variant;     // a fuller name, where several have the same: "Blur(3)"
    bool stage_is_guess;     // --stage overrides it
    bool only_by_name;       // a function that is an entry point only if -k says so
    bool is_selected;
} EntryPoint;

typedef ARRAY(EntryPoint) EntryPoints;

// Marks those that -k and --stage ask for. False, with a diagnostic, if that is none of them.
bool stages_select(EntryPoints *found, const SourceRequest *request, Module *module,
                   Diagnostics *diagnostics);

// What the file's name says, as in blur.frag or blur.frag.glsl. Sets `stage` or `other_stage`.
void stages_read_path(const char *path, EntryPoint *entry);
