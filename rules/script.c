#include "rules/script.h"

#include "frontend/source.h"

#include <sys/stat.h>

bool script_read(Arena *arena, const char *path, Script *script, Diagnostics *diagnostics) {
    // A checkout may hold a link to a pipe or a device, which would never end.
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return diagnose(diagnostics, DIAGNOSTIC_ERROR, (Location){.file = path},
                        "a Lua script must be a plain file");
    SourceFile file;
    SourceReader reader = {arena, &(SourceRequest){.path = path}, &(SourceFiles){0}, diagnostics};
    if (!source_read(&reader, path, &file))
        return false;
    *script = (Script){arena_strdup(arena, path), file.text, file.length, .precompiled = false};
    return true;
}
