// Only strings matter, so all that is needed of each language is how it writes them, and what may
// hide a quote: comments, and Rust's characters.
#include "frontend/host/scripts.h"

#include "frontend/encoding.h"
#include "support/numbers.h"

typedef struct {
    Arena *arena;
    HostCursor cursor;
    ScriptLanguage language;
    ScriptListener listener;
    int depth; // of brackets, within which a Python statement goes on past the line's end
} ScriptLexer;

ScriptLanguage script_language_of(SourceFile file) {
    if (ends_with(file.path, ".py") || ends_with(file.path, ".pyx"))
        return SCRIPT_PYTHON;
    if (ends_with(file.path, ".rs"))
        return SCRIPT_RUST;
    if (strstr(file.text, "#include <"))
        return SCRIPT_NONE;
    return strstr(file.text, "import pyopencl") ? SCRIPT_PYTHON
           : strstr(file.text, "fn main()")     ? SCRIPT_RUST
                                                : SCRIPT_NONE;
}

static void skip_line(HostCursor *cursor) {
    while (peek(cursor) && peek(cursor) != '\n')
        take(cursor);
}

static bool skip_rust_comment(HostCursor *cursor) {
    if (skip(cursor, "//")) {
        skip_line(cursor);
        return true;
    }
    if (!skip(cursor, "/*"))
        return false;
    for (int depth = 1; depth > 0 && peek(cursor);) {
        if (skip(cursor, "/*"))
            depth++;
        else if (skip(cursor, "*/"))
            depth--;
        else
            take(cursor);
    }
    return true;
}

// An apostrophe may also start a lifetime, which needs no care.
static bool skip_rust_quote_character(HostCursor *cursor) {
    return skip(cursor, "'\"'") || skip(cursor, "'\\\"'");
}

// After the backslash. One that Python doesn't know stays, as in a macro's continued line.
static void add_escape(ScriptLexer *lexer, Location location, PlacedText *value) {
    HostCursor *cursor = &lexer->cursor;
    Text meaning = {.arena = lexer->arena};
    if (skip(cursor, "\n")) {
        while (lexer->language == SCRIPT_RUST && isspace((unsigned char)peek(cursor)))
            take(cursor);
    } else if (skip(cursor, "x")) {
        text_append_char(&meaning, (char)take_digits(cursor, 16, 2));
    } else if (skip(cursor, "u{")) {
        append_utf8(&meaning, take_digits(cursor, 16, 6));
        skip(cursor, "}");
    } else if (peek(cursor) && strchr("\\'\"abfnrtvuU01234567", peek(cursor))) {
        decode_escape(cursor, &meaning);
    } else {
        text_append_char(&meaning, '\\');
    }
    placed_text_add(lexer->arena, value, text_string(&meaning), location);
}

static void read_string(ScriptLexer *lexer, const char *ending, bool is_raw, Location start) {
    HostCursor *cursor = &lexer->cursor;
    bool is_python = lexer->language == SCRIPT_PYTHON;
    bool ends_with_line = is_python && !ending[1];
    PlacedText value = {0};
    while (peek(cursor) && !skip(cursor, ending) && !(ends_with_line && peek(cursor) == '\n')) {
        Location location = cursor->location;
        char character = take(cursor);
        if (character == '\\' && !is_raw) {
            add_escape(lexer, location, &value);
            continue;
        }
        ARRAY_PUSH(lexer->arena, &value, (PlacedCharacter){character, location});
        // Even in a raw string of Python's, what follows a backslash doesn't end it.
        if (character == '\\' && is_python && peek(cursor))
            ARRAY_PUSH(lexer->arena, &value, (PlacedCharacter){take(cursor), location});
    }
    lexer->listener.take_string(lexer->listener.state, &value, start);
}

// What ends the string that opens here, or NULL if none does.
static const char *open_string(ScriptLexer *lexer, bool *is_raw) {
    static const char *const python_quotes[] = {"\"\"\"", "'''", "\"", "'"};
    enum { LONGEST_PREFIX = 2, MOST_HASHES = 255 };
    HostCursor ahead = lexer->cursor;
    for (int i = 0; i < LONGEST_PREFIX && peek(&ahead) && strchr("rRbBuUfFc", peek(&ahead)); i++)
        *is_raw |= tolower(take(&ahead)) == 'r';
    const char *ending = NULL;
    if (lexer->language == SCRIPT_PYTHON) {
        for (int i = 0; i < COUNT_OF(python_quotes) && !ending; i++)
            ending = skip(&ahead, python_quotes[i]) ? python_quotes[i] : NULL;
    } else {
        const char *hashes = ahead.next;
        int count = 0;
        while (*is_raw && count < MOST_HASHES && skip(&ahead, "#"))
            count++;
        ending = skip(&ahead, "\"") ? arena_printf(lexer->arena, "\"%.*s", count, hashes) : NULL;
    }
    if (ending)
        lexer->cursor = ahead;
    return ending;
}

static void read_other(ScriptLexer *lexer) {
    HostCursor *cursor = &lexer->cursor;
    const char *start = cursor->next;
    char first = take(cursor);
    if (is_word_character(first))
        while (is_word_character(peek(cursor)))
            take(cursor);
    else if (first == '+')
        skip(cursor, "=");
    else if (first == ':')
        skip(cursor, ":");
    lexer->depth = max_int(0, lexer->depth + (first == '(' || first == '[' || first == '{') -
                                  (first == ')' || first == ']' || first == '}'));
    if (first == '\n' && lexer->language == SCRIPT_PYTHON && lexer->depth == 0)
        lexer->listener.take_other(lexer->listener.state, ";");
    else if (!isspace((unsigned char)first))
        lexer->listener.take_other(lexer->listener.state,
                                   arena_strndup(lexer->arena, start, cursor->next - start));
}

static bool skip_what_hides_quotes(ScriptLexer *lexer) {
    HostCursor *cursor = &lexer->cursor;
    if (lexer->language == SCRIPT_RUST)
        return skip_rust_comment(cursor) || skip_rust_quote_character(cursor);
    if (peek(cursor) != '#')
        return skip(cursor, "\\\n");
    skip_line(cursor);
    return true;
}

void script_scan(Arena *arena, SourceFile file, ScriptLanguage language, ScriptListener listener) {
    ScriptLexer lexer = {
        arena, {file.text, file.text + file.length, {file.path, 1, 1}}, language, listener, 0};
    while (peek(&lexer.cursor)) {
        if (skip_what_hides_quotes(&lexer))
            continue;
        Location start = lexer.cursor.location;
        bool is_raw = false;
        const char *ending = open_string(&lexer, &is_raw);
        if (ending)
            read_string(&lexer, ending, is_raw, start);
        else
            read_other(&lexer);
    }
}
