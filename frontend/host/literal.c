// Works out the value of a string literal, and where each of its characters is written.
#include "frontend/encoding.h"
#include "frontend/host/placed_text.h"

// How far to look in the source for a token of a stringified text, past a macro that was expanded.
enum { WORD_LOOKAHEAD = 16, PUNCTUATION_LOOKAHEAD = 2 };

void placed_text_add(Arena *arena, PlacedText *text, const char *string, Location location) {
    for (; *string; string++)
        ARRAY_PUSH(arena, text, (PlacedCharacter){*string, location});
}

const char *placed_text_string(Arena *arena, const PlacedText *text) {
    char *plain = ARENA_ARRAY(arena, char, text->count + 1);
    for (int i = 0; i < text->count; i++)
        plain[i] = text->items[i].character;
    return plain;
}

// Decoding

unsigned take_digits(HostCursor *cursor, int base, int most) {
    static const char digits[] = "0123456789abcdef";
    unsigned value = 0;
    for (; most > 0; most--) {
        const char *digit = memchr(digits, tolower((unsigned char)peek(cursor)), base);
        if (!digit)
            break;
        value = value * base + (unsigned)(digit - digits);
        take(cursor);
    }
    return value;
}

void decode_escape(HostCursor *cursor, Text *value) {
    static const char letters[] = "abfnrtv", meanings[] = "\a\b\f\n\r\t\v";
    if (peek(cursor) >= '0' && peek(cursor) <= '7') {
        text_append_char(value, (char)take_digits(cursor, 8, 3));
        return;
    }
    char letter = take(cursor);
    const char *known = letter ? strchr(letters, letter) : NULL;
    if (letter == 'x')
        text_append_char(value, (char)take_digits(cursor, 16, 8));
    else if (letter == 'u' || letter == 'U')
        append_utf8(value, take_digits(cursor, 16, letter == 'u' ? 4 : 8));
    else
        text_append_char(value, known ? meanings[known - letters] : letter);
}

static void skip_continuations(HostCursor *cursor) {
    for (HostCursor after = *cursor; skip(&after, "\\");) {
        while (skip(&after, " ") || skip(&after, "\t"))
            continue;
        if (!skip(&after, "\n"))
            return;
        *cursor = after;
    }
}

static void decode_plain(Arena *arena, HostCursor *cursor, PlacedText *text) {
    for (skip_continuations(cursor); peek(cursor) && peek(cursor) != '"';
         skip_continuations(cursor)) {
        Location location = cursor->location;
        char character = take(cursor);
        if (character != '\\') {
            ARRAY_PUSH(arena, text, (PlacedCharacter){character, location});
            continue;
        }
        Text value = {.arena = arena};
        skip_continuations(cursor);
        decode_escape(cursor, &value);
        placed_text_add(arena, text, text_string(&value), location);
    }
}

static void decode_raw(Arena *arena, HostCursor *cursor, PlacedText *text) {
    const char *delimiter = cursor->next;
    while (peek(cursor) && peek(cursor) != '(')
        take(cursor);
    const char *ending = arena_printf(arena, ")%.*s\"", (int)(cursor->next - delimiter), delimiter);
    for (take(cursor); peek(cursor) && !looks_at(cursor, ending); take(cursor))
        ARRAY_PUSH(arena, text, (PlacedCharacter){peek(cursor), cursor->location});
}

static void decode(Arena *arena, HostCursor cursor, PlacedText *text) {
    bool is_raw = false;
    while (peek(&cursor) && peek(&cursor) != '"')
        is_raw |= take(&cursor) == 'R';
    take(&cursor);
    (is_raw ? decode_raw : decode_plain)(arena, &cursor, text);
}

// Matching a stringified text to the macro's arguments

// Also the \n that people write around a directive among the arguments.
static void skip_blanks(HostCursor *cursor) {
    while (true) {
        if (skip(cursor, "/*"))
            skip_past(cursor, "*/");
        else if (skip(cursor, "//"))
            skip_past(cursor, "\n");
        else if (skip(cursor, "\\n"))
            continue;
        else if (isspace((unsigned char)peek(cursor)) || peek(cursor) == '\\')
            take(cursor);
        else
            return;
    }
}

// A word, or one other character, and the blanks after it. Returns whether it is `token`.
static bool take_token(HostCursor *source, const PlacedCharacter *token, int length) {
    const char *start = source->next;
    if (is_word_character(take(source)))
        while (is_word_character(peek(source)))
            take(source);
    bool matches = source->next - start == length;
    for (int i = 0; matches && i < length; i++)
        matches = start[i] == token[i].character;
    skip_blanks(source);
    return matches;
}

static Location find_token(HostCursor *source, const PlacedCharacter *token, int length) {
    HostCursor ahead = *source;
    for (int left = is_word_character(token->character) ? WORD_LOOKAHEAD : PUNCTUATION_LOOKAHEAD;
         left > 0; left--) {
        Location location = ahead.location;
        if (take_token(&ahead, token, length)) {
            *source = ahead;
            return location;
        }
    }
    return source->location;
}

static void match_to_source(PlacedText *text, int start, HostCursor source) {
    HostCursor arguments = source;
    skip_past(&arguments, "(");
    skip_blanks(&arguments);
    if (peek(&arguments))
        source = arguments;
    for (int i = start; i < text->count;) {
        PlacedCharacter *token = &text->items[i];
        int length = 1;
        while (is_word_character(token->character) && i + length < text->count &&
               is_word_character(token[length].character))
            length++;
        Location location = isspace((unsigned char)token->character)
                                ? source.location
                                : find_token(&source, token, length);
        for (; length > 0; length--, location.column++)
            text->items[i++].location = location;
    }
}

void placed_text_add_literal(Arena *arena, PlacedText *text, const ClangToken *literal) {
    HostCursor source = {literal->source, literal->source_end, literal->location};
    if (!literal->is_stringified) {
        decode(arena, source, text);
        return;
    }
    int start = text->count;
    const char *spelling = literal->spelling;
    decode(arena, (HostCursor){spelling, spelling + strlen(spelling), literal->location}, text);
    match_to_source(text, start, source);
}
