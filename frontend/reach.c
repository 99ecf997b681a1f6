// Which files a run may read. A checkout from a stranger can name any path, in an #include, in its
// settings or through a link, and what is read comes out again in messages and listings.
#include "frontend/source.h"

#include "support/paths.h"
#include "support/string_list.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

// Beside the kernels' and shaders'. Of host programs only C and C++ count, as others hold settings.
static const char *const SOURCE_EXTENSIONS[] = {
    "h",     "hh",    "hpp",     "hxx", "h++",   "inc",     "inl", "ipp",   "tcc",
    "tpp",   "def",   "clh",     "cuh", "hlsli", "hlslinc", "fxh", "cginc", "ush",
    "glsli", "glslh", "glslinc", "c",   "cc",    "cpp",     "cxx", "c++",   "lua"};

bool source_has_name_of_source(const char *path) {
    Language language = source_language_of_path(path);
    if (language && language != LANGUAGE_HOST)
        return true;
    const char *dot = strrchr(path_name(path), '.');
    for (int i = 0; dot && i < COUNT_OF(SOURCE_EXTENSIONS); i++)
        if (strcasecmp(dot + 1, SOURCE_EXTENSIONS[i]) == 0)
            return true;
    return false;
}

bool source_same_file(const char *a, const char *b) {
    struct stat first, second;
    return strcmp(a, b) == 0 || (stat(a, &first) == 0 && stat(b, &second) == 0 &&
                                 first.st_dev == second.st_dev && first.st_ino == second.st_ino);
}

const char *source_real_path(Arena *arena, const char *path) {
    char *real = realpath(path, NULL);
    const char *kept = real ? arena_strdup(arena, real) : path;
    free(real);
    return kept;
}

static bool is_in_open_view(Arena *arena, const char *folder, const char *real) {
    const char *rest = path_within(source_real_path(arena, folder), real);
    return rest && *rest != '.' && !strstr(rest, "/.") &&
           *path_name(path_folder(arena, real)) != '.';
}

static bool is_in_reach(Arena *arena, const SourceRequest *request, const char *path) {
    struct stat status;
    if (string_equal(path, request->path) && lstat(path, &status) == 0 && !S_ISLNK(status.st_mode))
        return true;
    const char *real = source_real_path(arena, path);
    if (source_has_name_of_source(real))
        return true;
    for (int i = 0; i < request->named_folders.count; i++)
        if (is_in_open_view(arena, request->named_folders.items[i], real))
            return true;
    return is_in_open_view(
        arena, path_folder(arena, request->settings_path ? request->settings_path : request->path),
        real);
}

bool source_may_read(const SourceRequest *request, const char *path, Diagnostics *diagnostics) {
    struct stat status;
    if (stat(path, &status) != 0)
        return true; // reading it will say what is wrong
    if (!S_ISREG(status.st_mode) && !string_equal(path, request->path))
        return diagnose(diagnostics, DIAGNOSTIC_ERROR, (Location){.file = path},
                        "this is not a plain file");
    Arena *scratch = arena_create();
    bool in_reach = is_in_reach(scratch, request, path);
    arena_destroy(scratch);
    return in_reach ||
           diagnose(diagnostics, DIAGNOSTIC_ERROR, (Location){.file = path},
                    "this file is not read: its real name is not that of source, and it is hidden "
                    "or lies outside the project and the folders on the command line");
}
