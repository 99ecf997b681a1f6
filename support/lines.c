#include "support/lines.h"

#include <ctype.h>
#include <stdbool.h>

Lines lines_split(Arena *arena, const char *text, size_t length) {
    Lines lines = {0};
    size_t start = 0;
    for (size_t i = 0; i <= length; i++) {
        if (i < length && text[i] != '\n' && text[i] != '\r')
            continue;
        ARRAY_PUSH(arena, &lines, (Line){text + start, (int)(i - start)});
        i += i + 1 < length && text[i] == '\r' && text[i + 1] == '\n';
        start = i + 1;
    }
    return lines;
}

Line lines_at(Lines lines, int number) {
    return number >= 1 && number <= lines.count ? lines.items[number - 1] : (Line){"", 0};
}

static bool continues_character(char byte) {
    return (byte & 0xc0) == 0x80;
}

// A character's units are all counted at its first byte.
static int units_of(char byte) {
    return continues_character(byte) ? 0 : (unsigned char)byte >= 0xf0 ? 2 : 1;
}

int line_utf16_units(Line line, int bytes) {
    int units = 0;
    for (int i = 0; i < bytes && i < line.length; i++)
        units += units_of(line.text[i]);
    return units;
}

int line_bytes_of_utf16(Line line, int units) {
    int bytes = 0;
    while (bytes < line.length && (units > 0 || continues_character(line.text[bytes])))
        units -= units_of(line.text[bytes++]);
    return bytes;
}

static bool in_word(char byte) {
    return byte == '_' || isalnum((unsigned char)byte);
}

int line_word_end(Line line, int offset) {
    if (offset >= line.length)
        return line.length;
    bool word = in_word(line.text[offset]);
    int end = offset + 1;
    while (end < line.length &&
           (continues_character(line.text[end]) || (word && in_word(line.text[end]))))
        end++;
    return end;
}
