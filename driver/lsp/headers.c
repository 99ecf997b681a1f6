#include "driver/lsp/headers.h"

#include "support/text.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

static const char *const HEADER_EXTENSIONS[] = {".h",   ".hh",    ".hpp",   ".inc", ".inl",
                                                ".clh", ".hlsli", ".glsli", ".fxh"};

// How such a word begins, in either case, after any underscores: KERNEL_FQ counts.
static const struct {
    Language language;
    const char *opening;
} ENTRY_WORDS[] = {
    {LANGUAGE_OPENCL, "kernel"},   {LANGUAGE_GLSL, "main"}, {LANGUAGE_HLSL, "main"},
    {LANGUAGE_HLSL, "numthreads"}, {LANGUAGE_HLSL, "sv_"},  {LANGUAGE_HLSL, "color"},
    {LANGUAGE_HLSL, "position"},
};

static bool is_entry_word(const char *word, Language language) {
    word += strspn(word, "_");
    for (int i = 0; i < COUNT_OF(ENTRY_WORDS); i++)
        if (ENTRY_WORDS[i].language == language &&
            strncasecmp(word, ENTRY_WORDS[i].opening, strlen(ENTRY_WORDS[i].opening)) == 0)
            return true;
    return false;
}

static bool in_word(char character) {
    return character == '_' || isalnum((unsigned char)character);
}

static bool has_entry_word(const char *text, Language language) {
    while (text && *text) {
        if (starts_with(text, "//"))
            text = strchr(text, '\n');
        else if (starts_with(text, "/*"))
            text = strstr(text + 2, "*/");
        else if (!in_word(*text))
            text++;
        else if (is_entry_word(text, language))
            return true;
        else
            while (in_word(*text))
                text++;
    }
    return false;
}

bool looks_like_header(SourceFile file, Language language) {
    for (int i = 0; i < COUNT_OF(HEADER_EXTENSIONS); i++)
        if (ends_with(file.path, HEADER_EXTENSIONS[i]))
            return true;
    bool includes =
        language == LANGUAGE_OPENCL || language == LANGUAGE_HLSL || language == LANGUAGE_GLSL;
    return includes && !has_entry_word(file.text, language);
}
