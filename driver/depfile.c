#include "driver/depfile.h"

#include "driver/output.h"

#include <string.h>
#include <unistd.h>

static void write_path(FILE *stream, const char *path) {
    for (; *path; path++) {
        if (strchr(" \t#:", *path))
            fputc('\\', stream);
        else if (*path == '$')
            fputc('$', stream);
        fputc(*path, stream);
    }
}

// Standard input is no file, and make has no way to spell a newline in a name.
static bool can_be_listed(const char *path) {
    return access(path, F_OK) == 0 && !strchr(path, '\n');
}

bool depfile_write(const char *path, const char *target, StringList dependencies,
                   Diagnostics *diagnostics) {
    Output output;
    if (!output_open(&output, path, diagnostics))
        return false;
    write_path(output.stream, target);
    fputc(':', output.stream);
    for (int i = 0; i < dependencies.count; i++) {
        if (!can_be_listed(dependencies.items[i]))
            continue;
        fputs(" \\\n  ", output.stream);
        write_path(output.stream, dependencies.items[i]);
    }
    fputc('\n', output.stream);
    return output_commit(&output, diagnostics);
}
