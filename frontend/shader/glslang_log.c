// glslang's log as diagnostics. Its errors read "ERROR: file:line: 'subject' : complaint".
#include "frontend/shader/glslang.h"
#include "frontend/shader/spirv/translate.h"
#include "support/string_list.h"
#include "support/text.h"

#include <stdlib.h>
#include <string.h>

// Cuts "file:line: " from the start of `text`. A path may hold colons of its own.
static const char *read_location(Arena *arena, const char *text, Location *location) {
    for (const char *colon = strchr(text, ':'); colon; colon = strchr(colon + 1, ':')) {
        size_t digits = strspn(colon + 1, "0123456789");
        if (!digits || !starts_with(colon + 1 + digits, ": "))
            continue;
        const char *file = arena_strndup(arena, text, (size_t)(colon - text));
        // The preamble has a number for a name.
        if (file[strspn(file, "-0123456789")] && strcmp(file, GENERATED_FILE) != 0)
            *location = (Location){file, (int)strtol(colon + 1, NULL, 10), 0};
        return colon + digits + strlen(":: ");
    }
    return text;
}

static const char *without(Arena *arena, const char *message, const char *prefix) {
    for (const char *at; (at = strstr(message, prefix));)
        message = arena_printf(arena, "%.*s%s", (int)(at - message), message, at + strlen(prefix));
    return message;
}

static const char *reworded(Arena *arena, const char *message) {
    message = without(arena, message, RENAMED_PREFIX);
    const char *separator = strstr(message, "' : ");
    if (message[0] != '\'' || !separator)
        return message;
    const char *subject = arena_strndup(arena, message + 1, (size_t)(separator - message - 1));
    const char *complaint = separator + strlen("' : ");
    complaint += strspn(complaint, " ");
    static const char no_include[] = "Could not process include directive for header name: ";
    if (starts_with(complaint, no_include))
        return arena_printf(arena, "'%s' file not found", complaint + strlen(no_include));
    if (strcmp(complaint, "Expected") == 0)
        return arena_printf(arena, strlen(subject) > 2 ? "expected %s" : "expected '%s'", subject);
    return *subject ? arena_printf(arena, "'%s': %s", subject, complaint) : complaint;
}

// After one error, the parser complains of each rule that it was in the middle of.
static bool follows_from(const Diagnostics *earlier, Location location, const char *message) {
    if (strstr(message, "compilation terminated") || strstr(message, "No code generated"))
        return true;
    return earlier->count &&
           (starts_with(message, "expected ") || strcmp(message, "missing #endif") == 0 ||
            location.line == 0 || location.line == ARRAY_LAST(earlier).location.line);
}

static Diagnostics read_errors(Arena *arena, const char *log, const char *path) {
    Diagnostics errors = {.arena = arena};
    StringList lines = strings_split(arena, log, "\n");
    for (int i = 0; i < lines.count; i++) {
        if (!starts_with(lines.items[i], "ERROR: "))
            continue;
        Location location = {.file = path};
        const char *message =
            reworded(arena, read_location(arena, lines.items[i] + strlen("ERROR: "), &location));
        if (!follows_from(&errors, location, message))
            diagnose(&errors, DIAGNOSTIC_ERROR, location, "%s", message);
    }
    if (!errors.count)
        diagnose(&errors, DIAGNOSTIC_ERROR, (Location){.file = path}, "glslang refuses it: %s",
                 lines.count ? lines.items[0] : "");
    return errors;
}

void glslang_report(const char *log, const char *path, Diagnostics *diagnostics) {
    Arena *scratch = arena_create();
    Diagnostics errors = read_errors(scratch, log, path);
    for (int i = 0; i < errors.count; i++)
        diagnose(diagnostics, DIAGNOSTIC_ERROR, errors.items[i].location, "%s",
                 errors.items[i].message);
    arena_destroy(scratch);
}
