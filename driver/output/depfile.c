#include "driver/output/depfile.h"

#include "driver/output/output.h"
#include "support/paths.h"

#include <string.h>
#include <sys/stat.h>

// Make has no escape for these that all its versions share, so they are matched by a wildcard. An
// equals sign means something only up to the first prerequisite, where it makes an assignment.
static bool needs_wildcard(const char *character, bool may_assign) {
    return strchr(";|\n", *character) || (*character == '=' && may_assign) ||
           strcmp(character, ")") == 0;
}

static void write_path(FILE *stream, const char *path, bool may_assign) {
    for (; *path; path++) {
        if (strchr(" \t#:", *path))
            fputc('\\', stream);
        else if (*path == '$')
            fputc('$', stream);
        fputc(needs_wildcard(path, may_assign) ? '?' : *path, stream);
    }
}

bool depfile_write(const OutputGuard *guard, const char *path, const char *target,
                   Diagnostics *diagnostics) {
    Output output;
    if (!output_open(&output, guard, path, diagnostics))
        return false;
    write_path(output.stream, target, true);
    fputc(':', output.stream);
    for (int i = 0, written = 0; i < guard->read.strings.count; i++) {
        const char *dependency = guard->read.strings.items[i];
        struct stat status;
        if (stat(dependency, &status) != 0 || !S_ISREG(status.st_mode))
            continue;
        fputs(" \\\n  ", output.stream);
        write_path(output.stream,
                   *target == '/' ? path_absolute(guard->arena, dependency) : dependency,
                   written++ == 0);
    }
    fputc('\n', output.stream);
    return output_commit(&output, diagnostics);
}
