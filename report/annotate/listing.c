#include "report/annotate/listing.h"

#include "support/lines.h"
#include "support/text.h"

#include <string.h>

// Up to the first comma, spaces line up the columns. After it, one is as good as two.
static const char *tighten(Arena *arena, Line line) {
    enum { SPARE_INDENT = 2 };
    int start = 0;
    while (start < SPARE_INDENT && start < line.length && line.text[start] == ' ')
        start++;
    Text text = {.arena = arena};
    bool in_operands = false;
    for (int i = start; i < line.length; i++) {
        if (!in_operands || line.text[i] != ' ' || line.text[i - 1] != ' ')
            text_append_char(&text, line.text[i]);
        in_operands |= line.text[i] == ',';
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
