// A text by its lines, and columns in the UTF-16 units that editors and SARIF count.
#pragma once

#include "support/array.h"

// Without its ending, and so not followed by a 0.
typedef struct {
    const char *text;
    int length;
} Line;

typedef ARRAY(Line) Lines;

// A line ends with \n, \r\n or \r. The lines point into `text`.
Lines lines_split(Arena *arena, const char *text, size_t length);

// By its number from 1. One that is not there is empty.
Line lines_at(Lines lines, int number);

// The UTF-16 units in the first `bytes` of the line, or in all of it if it is shorter.
int line_utf16_units(Line line, int bytes);

// The bytes in the first `units` of the line, or in all of it if it is shorter.
int line_bytes_of_utf16(Line line, int units);

// The offset of the end of the word, or else of the character, that starts at `offset`.
int line_word_end(Line line, int offset);
