#include "driver/lsp/headers.h"

#include "support/text.h"

#include <regex.h>
#include <string.h>

static const char *const HEADER_EXTENSIONS[] = {".h",   ".hh",    ".hpp",   ".inc", ".inl",
                                                ".clh", ".hlsli", ".glsli", ".fxh"};

// As extended regular expressions, in which case doesn't count. The second alternative is for
// macros such as KERNEL_FQ.
static const char *const ENTRY_PATTERNS[] = {
    [LANGUAGE_OPENCL] = "\\b(__)?kernel\\b|\\bkernel\\w*\\s+void\\b",
    [LANGUAGE_GLSL] = "\\bmain\\s*\\(",
    [LANGUAGE_HLSL] =
        "\\bmain\\s*\\(|\\bnumthreads\\b|:\\s*(sv_\\w+|color[0-9]?|position[0-9]?)\\b",
};

bool has_header_extension(const char *path) {
    for (int i = 0; i < COUNT_OF(HEADER_EXTENSIONS); i++)
        if (ends_with(path, HEADER_EXTENSIONS[i]))
            return true;
    return false;
}

static const char *without_comments(Arena *arena, const char *text) {
    Text code = {.arena = arena};
    while (text && *text) {
        if (starts_with(text, "//"))
            text = strchr(text, '\n');
        else if (starts_with(text, "/*"))
            text = strstr(text + 2, "*/");
        else
            text_append_char(&code, *text++);
    }
    return text_string(&code);
}

bool looks_like_header(SourceFile file, Language language) {
    const char *pattern =
        (int)language < COUNT_OF(ENTRY_PATTERNS) ? ENTRY_PATTERNS[language] : NULL;
    regex_t entry;
    if (!pattern || regcomp(&entry, pattern, REG_EXTENDED | REG_ICASE | REG_NOSUB) != 0)
        return false;
    Arena *arena = arena_create();
    bool found = regexec(&entry, without_comments(arena, file.text), 0, NULL, 0) == 0;
    arena_destroy(arena);
    regfree(&entry);
    return !found;
}
