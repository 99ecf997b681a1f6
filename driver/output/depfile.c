#include "driver/output/depfile.h"

#include "driver/output/output.h"
#include "support/paths.h"
#include "support/string_list.h"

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

void depfile_add(Depfile *depfile, const char *path) {
    // Standard input is no file, and make has no way to spell a newline in a name.
    if (access(path, F_OK) == 0 && !strchr(path, '\n'))
        strings_add_once(depfile->arena, &depfile->paths, path);
}

bool depfile_write(const Depfile *depfile, const char *path, const char *target,
                   Diagnostics *diagnostics) {
    Output output;
    if (!output_open(&output, path, diagnostics))
        return false;
    write_path(output.stream, target);
    fputc(':', output.stream);
    for (int i = 0; i < depfile->paths.count; i++) {
        const char *dependency = depfile->paths.items[i];
        fputs(" \\\n  ", output.stream);
        write_path(output.stream,
                   *target == '/' ? path_absolute(depfile->arena, dependency) : dependency);
    }
    fputc('\n', output.stream);
    return output_commit(&output, diagnostics);
}
