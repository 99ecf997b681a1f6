#include "frontend/tokens.h"

#include "frontend/source.h"
#include "support/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

// Text that is copied from a web page has them, and glslang takes none.
#define NO_BREAK_SPACE "\xc2\xa0"

typedef struct {
    Tokens *tokens;
    char *at;
    Location location;
    IntList open_brackets;
} Scanner;

static bool is_word_character(char c) {
    return isalnum((unsigned char)c) || c == '_';
}

static bool is_choice(const char *text, size_t length, const char *choices) {
    for (const char *at = choices; *at; at += strspn(at, " ")) {
        size_t choice_length = strcspn(at, " ");
        if (choice_length == length && memcmp(at, text, length) == 0)
            return true;
        at += choice_length;
    }
    return false;
}

static char unescape(char **at) {
    char c = *(*at)++;
    if (c != '\\')
        return c;
    if (strspn(*at, "01234567") < 3)
        return *(*at)++;
    *at += 3;
    return (char)(((*at)[-3] - '0') << 6 | ((*at)[-2] - '0') << 3 | ((*at)[-1] - '0'));
}

static void read_line_directive(Scanner *scanner, char *operands, char *end) {
    char *name;
    long line = strtol(operands, &name, 10);
    if (name == operands || name > end || line < 0 || line > 1 << 30)
        return;
    scanner->location.line = (int)line - 1;
    name += strspn(name, " ");
    if (*name != '"' || end - name < 2 || end[-1] != '"')
        return;
    name++;
    char *to = name;
    for (char *from = name; from < end - 1; to++) {
        *to = unescape(&from);
        if (*to == '"' || *to == '\n' || !*to)
            *to = '?';
    }
    scanner->location.file = arena_strndup(scanner->tokens->arena, name, (size_t)(to - name));
    memset(to, ' ', (size_t)(end - to));
    *to = '"';
}

static bool skip_directive(Scanner *scanner) {
    char *name = scanner->at + 1 + strspn(scanner->at + 1, " \t");
    size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyz");
    if (!is_choice(name, length, "line version extension pragma include error"))
        return false;
    char *end = name + strcspn(name, "\n");
    const char *comment = memmem(name, (size_t)(end - name), "/*", 2);
    if (is_choice(name, length, "line"))
        read_line_directive(scanner, name + length, end);
    else if (comment)
        end = name + (comment - name);
    Tokens *tokens = scanner->tokens;
    ARRAY_PUSH(tokens->arena, &tokens->directives, (int)(scanner->at - tokens->source));
    scanner->at = end;
    return true;
}

static size_t gap_length(const char *at) {
    if (at[0] == '/' && at[1] == '/')
        return strcspn(at, "\n");
    if (at[0] == '/' && at[1] == '*') {
        const char *end = strstr(at + 2, "*/");
        return end ? (size_t)(end + 2 - at) : strlen(at);
    }
    return strspn(at, " \t\n\r\f\v\\");
}

static size_t token_length(const char *at) {
    size_t length = 1;
    if (*at == '"') {
        length += strcspn(at + 1, "\"\n");
        return length + (at[length] == '"');
    }
    bool is_number = isdigit((unsigned char)*at);
    while (is_word_character(*at) &&
           (is_word_character(at[length]) || (is_number && at[length] == '.')))
        length++;
    return length;
}

static void pair_bracket(Scanner *scanner, Token *token) {
    Tokens *tokens = scanner->tokens;
    IntList *open = &scanner->open_brackets;
    if (strchr(")]}", *token->text) && open->count) {
        token->partner = open->items[--open->count];
        tokens->list.items[token->partner].partner = tokens->list.count;
    }
    token->depth = open->count;
    if (strchr("([{", *token->text))
        ARRAY_PUSH(tokens->arena, open, tokens->list.count);
}

static void scan_token(Scanner *scanner) {
    Tokens *tokens = scanner->tokens;
    size_t length = token_length(scanner->at);
    int start = (int)(scanner->at - tokens->source);
    Token token = {.text = arena_strndup(tokens->arena, scanner->at, length),
                   .is_word = isalpha((unsigned char)*scanner->at) || *scanner->at == '_',
                   .start = start,
                   .end = start + (int)length,
                   .partner = tokens->list.count,
                   .location = scanner->location};
    pair_bracket(scanner, &token);
    ARRAY_PUSH(tokens->arena, &tokens->list, token);
    scanner->at += length;
}

Tokens tokens_scan(Arena *arena, const char *path, const char *text) {
    Tokens tokens = {.arena = arena, .path = path, .source = arena_strdup(arena, text)};
    Scanner scanner = {.tokens = &tokens, .at = tokens.source, .location = {path, 1, 0}};
    while (*scanner.at) {
        if (starts_with(scanner.at, NO_BREAK_SPACE))
            memset(scanner.at, ' ', strlen(NO_BREAK_SPACE));
        size_t gap = gap_length(scanner.at);
        for (size_t i = 0; i < gap; i++)
            scanner.location.line += *scanner.at++ == '\n';
        if (!gap && !(*scanner.at == '#' && skip_directive(&scanner)))
            scan_token(&scanner);
    }
    return tokens;
}

bool tokens_check_depth(const Tokens *tokens, Diagnostics *diagnostics) {
    for (int i = 0, depth = 0; i < tokens->list.count; i++) {
        depth += tokens_is(tokens, i, "(") - tokens_is(tokens, i, ")");
        if (depth > MAX_BRACKET_DEPTH)
            return diagnose(diagnostics, DIAGNOSTIC_LIMIT, tokens_at(tokens, i)->location,
                            "brackets nested too deeply (the limit is %d)", MAX_BRACKET_DEPTH);
    }
    return true;
}

const char *tokens_render(const Tokens *tokens) {
    Text text = {.arena = tokens->arena};
    int done = 0;
    for (int i = 0; i < tokens->list.count; i++) {
        const Token *token = &tokens->list.items[i];
        text_append_bytes(&text, tokens->source + done, (size_t)(token->start - done));
        text_append(&text, token->text);
        done = token->end;
    }
    text_append(&text, tokens->source + done);
    return text_string(&text);
}

const Token *tokens_at(const Tokens *tokens, int index) {
    static const Token outside = {.text = ""};
    return index >= 0 && index < tokens->list.count ? &tokens->list.items[index] : &outside;
}

bool tokens_is(const Tokens *tokens, int index, const char *choices) {
    const char *text = tokens_at(tokens, index)->text;
    return *text && strchr(choices, *text) && is_choice(text, strlen(text), choices);
}

int tokens_find(const Tokens *tokens, int first, const char *choices) {
    for (int i = first; i < tokens->list.count; i++)
        if (tokens_is(tokens, i, choices))
            return i;
    return -1;
}

int tokens_next(const Tokens *tokens, int index) {
    int partner = tokens_at(tokens, index)->partner;
    return (partner > index ? partner : index) + 1;
}

void tokens_erase(Tokens *tokens, int first, int last) {
    for (int i = first; i <= last && i < tokens->list.count; i++) {
        tokens->list.items[i].text = "";
        tokens->list.items[i].is_word = false;
    }
}

bool tokens_define_function(const Tokens *tokens, const char *name) {
    for (int i = 0; (i = tokens_find(tokens, i, name)) >= 0; i++)
        if (tokens_at(tokens, i - 1)->is_word && tokens_is(tokens, i + 1, "(") &&
            tokens_is(tokens, tokens_next(tokens, i + 1), "{"))
            return true;
    return false;
}

int tokens_find_at_level(const Tokens *tokens, int first, const char *choices) {
    while (first < tokens->list.count && !tokens_is(tokens, first, choices))
        first = tokens_next(tokens, first);
    return first;
}

const char *tokens_spell(const Tokens *tokens, int first, int end) {
    Text text = {.arena = tokens->arena};
    for (int i = first; i < end; i++) {
        if (i > first && tokens_at(tokens, i)->start > tokens_at(tokens, i - 1)->end)
            text_append_char(&text, ' ');
        text_append(&text, tokens_text(tokens, i));
    }
    return text_string(&text);
}

void tokens_replace(Tokens *tokens, int index, const char *format, ...) {
    if (index < 0 || index >= tokens->list.count)
        return;
    va_list arguments;
    va_start(arguments, format);
    tokens->list.items[index].text = arena_vprintf(tokens->arena, format, arguments);
    va_end(arguments);
}
