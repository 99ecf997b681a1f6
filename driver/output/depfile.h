// --depfile: the files that a run read, as a rule for make and Ninja.
#pragma once

#include "support/diagnostics.h"

// Start with `Depfile depfile = {.arena = arena};`.
typedef struct {
    Arena *arena;
    StringList paths;
} Depfile;

void depfile_add(Depfile *depfile, const char *path);

// A build tool that names the target by its absolute path may run us in another folder than its
// own, so the dependencies are then absolute too.
bool depfile_write(const Depfile *depfile, const char *path, const char *target,
                   Diagnostics *diagnostics);
