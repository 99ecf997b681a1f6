// Text for people: safe to show on a terminal, in colour only there, and wrapped to the page.
#pragma once

#include "support/arena.h"

#include <stdbool.h>
#include <stdio.h>

enum { PAGE_COLUMNS = 100 };

typedef enum {
    STYLE_PLAIN,
    STYLE_BOLD,
    STYLE_DIM,
    STYLE_RED,
    STYLE_GREEN,
    STYLE_YELLOW,
    STYLE_BLUE,
    STYLE_MAGENTA,
    STYLE_CYAN,
} Style;

typedef struct {
    Arena *arena; // for scratch strings
    FILE *stream;
    bool colour;
    bool is_markdown; // then text is escaped and not wrapped, and a blue paragraph is a heading
} Console;

// Colour is on if the stream is a terminal that takes it, and NO_COLOR is not set.
Console console_on(Arena *arena, FILE *stream);

// Prints in a style. Whatever a terminal would act on, bar a newline, is spelt out instead.
void console_print(const Console *console, Style style, const char *format, ...) PRINTF_LIKE(3, 4);

// Prints `prefix` and a paragraph, broken at spaces, with its later lines indented by `indent`.
void console_paragraph(const Console *console, Style style, const char *prefix, int indent,
                       const char *text);

// The same for a paragraph that starts at `column` of a line that has been begun.
void console_wrap(const Console *console, Style style, int column, int indent, const char *text);

// One line of valid UTF-8: a tab becomes a space; control characters, those that reorder text, and
// stray bytes become "\x1b" or "\u202e".
const char *console_safe(Arena *arena, const char *text);

// The columns that safe text takes.
int console_width(const char *text);

// The bytes of safe text that fit in `columns`, up to a space if `at_space` and there is one.
size_t console_fit(const char *text, int columns, bool at_space);
