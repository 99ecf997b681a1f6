#include "support/paths.h"

#include "support/text.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_folder(Arena *arena, const char *path) {
    const char *slash = strrchr(path, '/');
    return !slash ? "." : slash == path ? "/" : arena_strndup(arena, path, (size_t)(slash - path));
}

static const char *tidy(Arena *arena, const char *path) {
    char *tidied = arena_alloc(arena, strlen(path) + 2, 1);
    size_t root = *path == '/', length = root;
    int removable = 0; // the parts at the end that are not ".."
    tidied[0] = '/';
    for (size_t part; *path; path += part + (path[part] == '/')) {
        part = strcspn(path, "/");
        bool up = part == 2 && starts_with(path, "..");
        if (part == 0 || (part == 1 && *path == '.') || (up && root && !removable))
            continue;
        if (up && removable) {
            const char *slash = memrchr(tidied + root, '/', length - root);
            length = slash ? (size_t)(slash - tidied) : root;
            removable--;
            continue;
        }
        if (length > root)
            tidied[length++] = '/';
        memcpy(tidied + length, path, part);
        length += part;
        removable += !up;
    }
    tidied[length] = '\0';
    return length ? tidied : ".";
}

const char *path_join(Arena *arena, const char *folder, const char *path) {
    return tidy(arena, *path == '/' ? path : arena_printf(arena, "%s/%s", folder, path));
}

const char *path_absolute(Arena *arena, const char *path) {
    char folder[PATH_MAX];
    return path_join(arena, *path != '/' && getcwd(folder, sizeof folder) ? folder : "/", path);
}

const char *path_within(const char *folder, const char *path) {
    size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    return strncmp(path, folder, length) == 0 && path[length] == '/' ? path + length + 1 : NULL;
}

const char *path_short(Arena *arena, const char *path) {
    const char *absolute = path_absolute(arena, path);
    const char *relative = path_within(path_absolute(arena, "."), absolute);
    return relative && *relative ? relative : absolute;
}

const char *path_to_uri(Arena *arena, const char *path) {
    Text uri = {.arena = arena};
    text_append(&uri, *path == '/' ? "file://" : "");
    for (const unsigned char *byte = (const unsigned char *)path; *byte; byte++)
        text_printf(&uri, isalnum(*byte) || strchr("/-._~", *byte) ? "%c" : "%%%02X", *byte);
    return text_string(&uri);
}

const char *path_from_uri(Arena *arena, const char *uri) {
    static const char *const OPENINGS[] = {"file:///", "file://localhost/", "file:/"};
    const char *rest = NULL;
    for (size_t i = 0; i < sizeof OPENINGS / sizeof *OPENINGS && !rest; i++)
        if (starts_with(uri, OPENINGS[i]))
            rest = uri + strlen(OPENINGS[i]);
    if (!rest || *rest == '/')
        return NULL;
    Text path = {.arena = arena};
    for (; *rest; rest++) {
        char byte = *rest;
        if (byte == '%' && isxdigit((unsigned char)rest[1]) && isxdigit((unsigned char)rest[2])) {
            byte = (char)strtol((char[]){rest[1], rest[2], '\0'}, NULL, 16);
            rest += 2;
        }
        if (!byte)
            return NULL;
        text_append_char(&path, byte);
    }
    return path_join(arena, "/", text_string(&path));
}
