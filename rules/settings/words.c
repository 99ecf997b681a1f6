// The script has been run already, so this need not be a judge of Lua's syntax.
#include "rules/settings/words.h"

#include "support/text.h"

#include <ctype.h>
#include <string.h>

// The end of the long bracket ([[...]], [==[...]==]) that opens at `text`, or NULL if none does.
static const char *long_bracket_end(const char *text) {
    size_t level = *text == '[' ? strspn(text + 1, "=") : 0;
    if (*text != '[' || text[level + 1] != '[')
        return NULL;
    for (text = strchr(text, ']'); text; text = strchr(text + 1, ']'))
        if (strspn(text + 1, "=") == level && text[level + 1] == ']')
            return text + level + 2;
    return NULL;
}

static const char *quoted_end(const char *text) {
    char quote = *text++;
    while (*text && *text != quote)
        text += *text == '\\' && text[1] ? 2 : 1;
    return *text ? text + 1 : text;
}

static bool in_name(char character) {
    return character == '_' || isalnum((unsigned char)character);
}

static const char *token_end(const char *text) {
    bool comment = starts_with(text, "--");
    const char *end = long_bracket_end(comment ? text + 2 : text);
    if (end)
        return end;
    if (comment)
        return text + strcspn(text, "\n");
    if (*text == '"' || *text == '\'')
        return quoted_end(text);
    for (end = text + 1; in_name(*text) && in_name(*end);)
        end++;
    return end;
}

Words words_scan(Arena *arena, const Script *script) {
    Words words = {0};
    IntList owners = {0};
    ARRAY_PUSH(arena, &owners, NO_WORD);
    const char *line_start = script->text;
    int line = 1;
    bool assigning = false; // the last token was '='
    for (const char *text = script->text, *end; *text; text = end) {
        end = token_end(text);
        size_t quotes = (*text == '"' || *text == '\'') && end - text >= 2;
        if (quotes || in_name(*text))
            ARRAY_PUSH(arena, &words,
                       (SettingWord){
                           arena_strndup(arena, text + quotes, (size_t)(end - text) - 2 * quotes),
                           line, (int)(text - line_start) + 1, ARRAY_LAST(&owners)});
        if (*text == '{')
            ARRAY_PUSH(arena, &owners, assigning ? words.count - 1 : ARRAY_LAST(&owners));
        if (*text == '}' && owners.count > 1)
            owners.count--;
        if (!isspace((unsigned char)*text) && !starts_with(text, "--"))
            assigning = *text == '=';
        for (; text < end; text++)
            if (*text == '\n') {
                line++;
                line_start = text + 1;
            }
    }
    return words;
}

int words_find(Words words, int owner, const char *text) {
    int first = NO_WORD;
    for (int i = 0; i < words.count; i++) {
        if (strcmp(words.items[i].text, text) != 0)
            continue;
        if (words.items[i].owner == owner)
            return i;
        first = first == NO_WORD ? i : first;
    }
    return first;
}
