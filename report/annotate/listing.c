#include "report/annotate/listing.h"

#include "support/lines.h"
#include "support/numbers.h"
#include "support/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// "(0x4020A3D7, 2.50999999f).x" becomes "2.51f", and "(0x00000004, 5.605193857e-45f).y" "4".
// Returns the bytes that it replaces, or 0 if no literal starts here.
static int shorten_literal(Text *text, const char *start) {
    enum { LARGEST_DECIMAL = 65536, FLOAT_DIGITS = 9 };
    if (!starts_with(start, "(0x"))
        return 0;
    char *end;
    uint32_t bits = (uint32_t)strtoul(start + 1, &end, 16);
    const char *close = strchr(end, ')');
    if (*end != ',' || !close || close[1] != '.' || !close[2])
        return 0;
    float value = float_from_bits(bits);
    const char *digits = NULL;
    for (int count = 1; count <= FLOAT_DIGITS &&
                        (!digits || strtof(digits, NULL) != value || strstr(digits, "e+"));
         count++)
        digits = arena_printf(text->arena, "%.*g", count, value);
    if (llabs((int32_t)bits) <= LARGEST_DECIMAL)
        text_printf(text, "%d", (int32_t)bits);
    else if (fabsf(value) >= 1e-6F && fabsf(value) < 1e7F)
        text_printf(text, strpbrk(digits, ".e") ? "%sf" : "%s.0f", digits);
    else
        text_printf(text, "0x%X", bits);
    return (int)(close + strlen(").x") - start);
}

// Up to the first comma, spaces line up the columns. After it, one is as good as two.
static const char *tighten(Arena *arena, Line line) {
    enum { SPARE_INDENT = 2 };
    const char *next = arena_strndup(arena, line.text, (size_t)line.length);
    next += min_int((int)strspn(next, " "), SPARE_INDENT);
    Text text = {.arena = arena};
    for (bool in_operands = false; *next;) {
        int replaced = shorten_literal(&text, next);
        if (!replaced && (!in_operands || *next != ' ' || next[-1] != ' '))
            text_append_char(&text, *next);
        in_operands |= *next == ',';
        next += max_int(replaced, 1);
    }
    return text_string(&text);
}

StringList listing_tightened(Arena *arena, const Program *program) {
    Lines lines = lines_split(arena, program->listing, strlen(program->listing));
    StringList texts = {0};
    for (int i = 0; i < lines.count; i++)
        ARRAY_PUSH(arena, &texts, tighten(arena, lines.items[i]));
    return texts;
}
