// Writes placed text as source whose tokens lie where they do in the host program.
#include "frontend/host/placed_text.h"
#include "support/text.h"

#include <ctype.h>
#include <string.h>

// Further right than this, as in a generated file of one line, columns are given up.
enum { MAX_PADDED_COLUMN = 400 };

typedef struct {
    const PlacedText *text;
    int next;
    Text output;
    Location at; // of the next character of the output, as Clang will count
    bool line_is_blank, in_directive, after_token_end;
} SourceLayout;

static char peek_ahead(const SourceLayout *layout, int ahead) {
    int index = layout->next + ahead;
    return index < layout->text->count ? layout->text->items[index].character : '\0';
}

static void put(SourceLayout *layout, char character) {
    text_append_char(&layout->output, character);
    layout->at.column++;
    if (character == '\n') {
        layout->at.line++;
        layout->at.column = 1;
    }
}

static void copy(SourceLayout *layout) {
    put(layout, peek_ahead(layout, 0));
    layout->next++;
}

static void put_line_directive(SourceLayout *layout, Location to) {
    text_printf(&layout->output, "\n#line %d \"", to.line);
    for (const char *name = to.file; *name; name++)
        text_printf(&layout->output,
                    *name == '"' || *name == '\\' || *name == '\n' ? "\\%03o" : "%c", *name);
    text_append(&layout->output, "\"\n");
    layout->at = (Location){to.file, to.line, 1};
}

static void move_to(SourceLayout *layout, Location to) {
    bool is_other_line = to.line != layout->at.line || strcmp(to.file, layout->at.file) != 0;
    if (to.line > 0 && is_other_line)
        put_line_directive(layout, to);
    while (layout->at.column < to.column && to.column <= MAX_PADDED_COLUMN)
        put(layout, ' ');
}

static bool skip_comment(SourceLayout *layout) {
    if (peek_ahead(layout, 0) != '/' ||
        (peek_ahead(layout, 1) != '/' && peek_ahead(layout, 1) != '*'))
        return false;
    bool is_block = peek_ahead(layout, 1) == '*';
    const char *ending = is_block ? "*/" : "\n";
    for (layout->next += 2; peek_ahead(layout, 0); layout->next++)
        if (peek_ahead(layout, 0) == ending[0] && (!is_block || peek_ahead(layout, 1) == ending[1]))
            break;
    layout->next += is_block ? 2 : 0;
    put(layout, ' ');
    return true;
}

static void copy_quoted(SourceLayout *layout) {
    char quote = peek_ahead(layout, 0);
    for (copy(layout); peek_ahead(layout, 0) && peek_ahead(layout, 0) != '\n';) {
        char character = peek_ahead(layout, 0);
        copy(layout);
        if (character == '\\' && peek_ahead(layout, 0))
            copy(layout);
        else if (character == quote)
            return;
    }
}

static bool stands_alone(char character) {
    return strchr("(){}[];,", character) != NULL;
}

// A directive has to stay on one line, and nothing may come between the characters of a token.
static void copy_visible(SourceLayout *layout, char character) {
    if (!layout->in_directive && (layout->after_token_end || stands_alone(character)))
        move_to(layout, layout->text->items[layout->next].location);
    layout->in_directive |= layout->line_is_blank && character == '#';
    layout->line_is_blank = false;
    layout->after_token_end = stands_alone(character);
    if (character == '"' || character == '\'')
        copy_quoted(layout);
    else
        copy(layout);
}

const char *placed_text_lay_out(Arena *arena, const PlacedText *text) {
    SourceLayout layout = {.text = text,
                           .output = {.arena = arena},
                           .at = {"", 1, 1},
                           .line_is_blank = true,
                           .after_token_end = true};
    for (char character; (character = peek_ahead(&layout, 0));) {
        if (character == '\r') {
            layout.next++;
        } else if (character == '\\' && peek_ahead(&layout, 1) == '\n') {
            layout.next += 2;
        } else if (skip_comment(&layout)) {
            layout.after_token_end = true;
        } else if (isspace((unsigned char)character)) {
            layout.line_is_blank |= character == '\n';
            layout.in_directive &= character != '\n';
            layout.after_token_end = true;
            copy(&layout);
        } else {
            copy_visible(&layout, character);
        }
    }
    return text_string(&layout.output);
}
