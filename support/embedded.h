// Files built into the program by kanalyze_embed() in cmake/Components.cmake, which defines a
// `const EmbeddedFile NAME[]` for the user to declare. An entry without a name ends the table.
#pragma once

#include <stddef.h>

typedef struct {
    const char *name;  // without its folder
    const char *bytes; // aligned to 16, and followed by a 0 that `size` leaves out
    size_t size;
} EmbeddedFile;
