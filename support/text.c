#include "support/text.h"

#include <stdio.h>
#include <string.h>

// Returns where `length` more bytes go. The byte after them is already 0.
static char *extend(Text *text, size_t length) {
    if (!text->bytes || text->length + length >= text->capacity) {
        text->capacity = 2 * (text->length + length) + 32;
        char *larger = arena_alloc(text->arena, text->capacity, 1);
        text->bytes = text->bytes ? memcpy(larger, text->bytes, text->length) : larger;
    }
    char *end = text->bytes + text->length;
    text->length += length;
    text->bytes[text->length] = '\0';
    return end;
}

void text_append_bytes(Text *text, const char *bytes, size_t length) {
    if (length)
        memcpy(extend(text, length), bytes, length);
}

void text_append(Text *text, const char *string) {
    text_append_bytes(text, string, strlen(string));
}

void text_append_char(Text *text, char character) {
    *extend(text, 1) = character;
}

void text_printf(Text *text, const char *format, ...) {
    char short_text[256]; // most fit, and are then formatted only once
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(short_text, sizeof short_text, format, arguments);
    va_end(arguments);
    if (length < (int)sizeof short_text) {
        text_append_bytes(text, short_text, length > 0 ? (size_t)length : 0);
        return;
    }
    va_start(arguments, format);
    vsnprintf(extend(text, (size_t)length), (size_t)length + 1, format, arguments);
    va_end(arguments);
}

const char *text_string(const Text *text) {
    return text->bytes ? text->bytes : "";
}

bool starts_with(const char *string, const char *prefix) {
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

bool ends_with(const char *string, const char *suffix) {
    size_t length = strlen(string), suffix_length = strlen(suffix);
    return length >= suffix_length && strcmp(string + length - suffix_length, suffix) == 0;
}
