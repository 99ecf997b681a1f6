// A string that grows in an arena. Start with `Text text = {.arena = arena};`.
#pragma once

#include "support/arena.h"

#include <stdbool.h>

typedef struct {
    Arena *arena;
    char *bytes;
    size_t length, capacity;
} Text;

void text_append(Text *text, const char *string);
void text_append_bytes(Text *text, const char *bytes, size_t length);
void text_append_char(Text *text, char character);
void text_printf(Text *text, const char *format, ...) PRINTF_LIKE(2, 3);

// What has been written so far; never NULL.
const char *text_string(const Text *text);

bool starts_with(const char *string, const char *prefix);
bool ends_with(const char *string, const char *suffix);
