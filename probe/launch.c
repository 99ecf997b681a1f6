// Looks up what the user said of a launch.
#include "probe/launch.h"

#include "support/string_list.h"
#include "support/text.h"

#include <math.h>
#include <string.h>

const char *named_value(NamedValues values, const char *name) {
    for (int i = values.count - 1; i >= 0; i--)
        if (string_equal(values.items[i].name, name))
            return values.items[i].value;
    return NULL;
}

static bool ends_with_path(const char *path, const char *tail) {
    if (!ends_with(path, tail))
        return false;
    size_t start = strlen(path) - strlen(tail);
    return start == 0 || path[start - 1] == '/';
}

static bool names_file(const char *typed, const char *file, const char *home) {
    if (!typed)
        return !file || !home || strcmp(file, home) == 0;
    return file && (ends_with_path(file, typed) || ends_with_path(typed, file));
}

double line_value(LineValues values, Location location, const char *home) {
    for (int i = values.count - 1; i >= 0; i--)
        if (values.items[i].line == location.line &&
            names_file(values.items[i].file, location.file, home))
            return values.items[i].value;
    return NAN;
}
