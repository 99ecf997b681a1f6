#include "frontend/opencl/quoting.h"

#include "support/text.h"

#include <string.h>

static const char *after_comments(const char *text) {
    for (;;) {
        text += strspn(text, " \t\r\n");
        const char *end = starts_with(text, "/*") ? strstr(text + 2, "*/") : NULL;
        if (end)
            text = end + strlen("*/");
        else if (starts_with(text, "//"))
            text += strcspn(text, "\n");
        else
            return text;
    }
}

// One raw string or several, from `text` on.
static void blank_raw_strings(Arena *arena, char *text) {
    while (starts_with(text, "R\"") && strchr(text, '(')) {
        size_t opening = strcspn(text, "(") + 1;
        const char *ending = arena_printf(arena, ")%.*s\"", (int)opening - 3, text + 2);
        char *end = strstr(text, ending);
        if (!end)
            return;
        memset(text, ' ', opening);
        memset(end, ' ', strlen(ending));
        text += after_comments(end) - text;
    }
}

// Within the macro's argument, a directive has \n before it.
static void blank_macro(char *text) {
    char *open = strchr(text, '('), *close = strrchr(text, ')');
    if (!close)
        return;
    memset(text, ' ', (size_t)(open + 1 - text));
    *close = ' ';
    for (char *at = open; (at = strstr(at, "\\n")) && at < close;)
        memset(at, ' ', strlen("\\n"));
}

SourceFile without_quoting(Arena *arena, SourceFile file) {
    const char *start = after_comments(file.text);
    size_t name_length = strspn(start, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_");
    bool is_macro =
        start[name_length] == '(' && memmem(start, name_length, "STRING", strlen("STRING"));
    if (!is_macro && !starts_with(start, "R\""))
        return file;
    char *text = arena_strdup(arena, file.text);
    if (is_macro)
        blank_macro(text + (start - file.text));
    else
        blank_raw_strings(arena, text + (start - file.text));
    return (SourceFile){file.path, text, strlen(text)};
}
