// A place in a host program's text, which keeps count of its line and column.
#pragma once

#include "support/diagnostics.h"
#include "support/text.h"

#include <ctype.h>
#include <string.h>

typedef struct {
    const char *next, *end;
    Location location;
} HostCursor;

// 0 at the end.
static inline char peek(const HostCursor *cursor) {
    return cursor->next < cursor->end ? *cursor->next : '\0';
}

static inline char take(HostCursor *cursor) {
    if (cursor->next == cursor->end)
        return '\0';
    cursor->location.column++;
    if (*cursor->next == '\n') {
        cursor->location.line++;
        cursor->location.column = 1;
    }
    return *cursor->next++;
}

static inline bool looks_at(const HostCursor *cursor, const char *text) {
    return (size_t)(cursor->end - cursor->next) >= strlen(text) &&
           memcmp(cursor->next, text, strlen(text)) == 0;
}

static inline bool skip(HostCursor *cursor, const char *text) {
    if (!looks_at(cursor, text))
        return false;
    for (; *text; text++)
        take(cursor);
    return true;
}

static inline void skip_past(HostCursor *cursor, const char *text) {
    while (cursor->next < cursor->end && !skip(cursor, text))
        take(cursor);
}

static inline bool is_word_character(char character) {
    return isalnum((unsigned char)character) || character == '_';
}

// The value of up to `most` digits.
unsigned take_digits(HostCursor *cursor, int base, int most);

// Appends the meaning of C's escape sequence that follows a backslash.
void decode_escape(HostCursor *cursor, Text *value);
