// The IR of `if (c) return; work` is that of `if (!c) work`, but a user who says how often the
// branch is taken means the source's. So this reads the statement under an `if` from the text.
#include "isa/slice/decode/decoder.h"

#include "support/text.h"

#include <ctype.h>
#include <string.h>

static const char *line_text(const Module *module, Location location) {
    const char *text = NULL;
    for (int i = 0; i < module->sources.count && location.file; i++)
        if (strcmp(module->sources.items[i].path, location.file) == 0)
            text = module->sources.items[i].text;
    for (int line = 1; text && line < location.line; line++) {
        text = strchr(text, '\n');
        text = text ? text + 1 : NULL;
    }
    return text;
}

static bool is_word_character(char character) {
    return isalnum((unsigned char)character) || character == '_';
}

static bool starts_with_word(const char *text, const char *word) {
    return starts_with(text, word) && !is_word_character(text[strlen(word)]);
}

// The last `if` up to the column, or else the line's first.
static const char *find_if(const char *line, int column) {
    const char *found = NULL;
    for (const char *at = line; *at && *at != '\n' && (!found || at - line < column); at++)
        if (starts_with_word(at, "if") && (at == line || !is_word_character(at[-1])))
            found = at;
    return found;
}

static const char *after_condition(const char *text) {
    for (int depth = 0; *text; text++) {
        depth += (*text == '(') - (*text == ')');
        if (*text == ')' && depth <= 0)
            return text + 1;
    }
    return text;
}

static const char *first_statement(const char *text) {
    for (;;) {
        text += strspn(text, " \t\n{");
        bool to_line_end = starts_with(text, "//");
        const char *end = to_line_end               ? strchr(text, '\n')
                          : starts_with(text, "/*") ? strstr(text, "*/")
                                                    : NULL;
        if (!end)
            return text;
        text = end + (to_line_end ? 1 : 2);
    }
}

Location end_of_guarded_jump(const Module *module, Location branch) {
    static const char *const jumps[] = {"return", "continue", "break", "goto", "discard"};
    const char *line = line_text(module, branch);
    const char *text = line ? find_if(line, branch.column) : NULL;
    text = text ? first_statement(after_condition(text)) : "";
    bool is_jump = false;
    for (int i = 0; i < COUNT_OF(jumps); i++)
        is_jump |= starts_with_word(text, jumps[i]);
    if (!is_jump)
        return (Location){0};
    Location end = {branch.file, branch.line, 1};
    for (const char *at = line; *at && (at < text || *at != ';'); at++) {
        end.line += *at == '\n';
        end.column = *at == '\n' ? 1 : end.column + 1;
    }
    return end;
}
