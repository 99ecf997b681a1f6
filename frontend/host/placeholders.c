// A host often fills values into its kernel's text. Each such place becomes a name for -D to
// define.
#include "frontend/host/placed_text.h"

typedef struct {
    Arena *arena;
    const PlacedText *text;
    const char *plain;
    PlacedText named;
    int unnamed_count;
} PlaceholderNamer;

static int word_length(const char *text) {
    int length = 0;
    while (is_word_character(text[length]))
        length++;
    return length;
}

// The last name in an expression such as `self.size`; a number stands for a position.
static void add_name(PlaceholderNamer *namer, int start, int length) {
    const char *name = NULL, *end = namer->plain + start + length;
    for (const char *at = namer->plain + start; at < end && !strchr(":!", *at); at++) {
        int word = word_length(at);
        if (word && (!name || !isdigit((unsigned char)*at)))
            name = arena_strndup(namer->arena, at, word);
        at += word ? word - 1 : 0;
    }
    if (!name)
        name = arena_printf(namer->arena, "VALUE_%d", namer->unnamed_count++);
    else if (isdigit((unsigned char)*name))
        name = arena_printf(namer->arena, "VALUE_%s", name);
    placed_text_add(namer->arena, &namer->named, name, namer->text->items[start - 1].location);
}

// Each of these reads what is at an index, and returns its length, or 0 if that is not its kind.

static int read_dollar(PlaceholderNamer *namer, int index) {
    const char *at = namer->plain + index;
    bool has_braces = at[0] == '$' && at[1] == '{';
    int length = at[0] == '$' ? word_length(at + 1 + has_braces) : 0;
    if (!length || (has_braces && at[2 + length] != '}'))
        return 0;
    add_name(namer, index + 1 + has_braces, length);
    return 1 + length + 2 * has_braces;
}

static int read_percent(PlaceholderNamer *namer, int index, bool is_formatted) {
    const char *at = namer->plain + index;
    if (at[0] != '%')
        return 0;
    if (at[1] == '%') {
        ARRAY_PUSH(namer->arena, &namer->named, namer->text->items[index]);
        return 2;
    }
    int name = at[1] == '(' ? word_length(at + 2) : 0;
    if (name ? at[2 + name] != ')' : !is_formatted)
        return 0;
    int length = name ? name + 3 : 1;
    length += (int)strspn(at + length, "0123456789.");
    if (!at[length] || !strchr("diusrfgex", at[length]))
        return 0;
    add_name(namer, index + 1 + (name > 0), name);
    return length + 1;
}

static int read_brace(PlaceholderNamer *namer, int index) {
    const char *at = namer->plain + index;
    if ((at[0] == '{' || at[0] == '}') && at[1] == at[0]) {
        ARRAY_PUSH(namer->arena, &namer->named, namer->text->items[index]);
        return 2;
    }
    int length = at[0] == '{' ? (int)strcspn(at + 1, "{}\n") : 0;
    if (at[0] != '{' || at[1 + length] != '}')
        return 0;
    add_name(namer, index + 1, length);
    return length + 2;
}

// A format string doubles the brace that opens a function's body, which no one else does.
static bool doubles_its_braces(const char *plain) {
    for (const char *at = plain; (at = strchr(at, ')')); at++) {
        const char *next = at + 1 + strspn(at + 1, " \t\n");
        if (*next == '{')
            return next[1] == '{';
    }
    return false;
}

PlacedText placed_text_name_placeholders(Arena *arena, const PlacedText *text, bool is_formatted) {
    PlaceholderNamer namer = {arena, text, placed_text_string(arena, text), {0}, 0};
    bool has_braces = doubles_its_braces(namer.plain);
    for (int i = 0; i < text->count;) {
        int length = read_dollar(&namer, i);
        length = length ? length : read_percent(&namer, i, is_formatted);
        length = length || !has_braces ? length : read_brace(&namer, i);
        if (!length)
            ARRAY_PUSH(arena, &namer.named, text->items[i]);
        i += length ? length : 1;
    }
    return namer.named;
}
