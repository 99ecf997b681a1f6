#include "results/edits.h"

#include "support/string_list.h"
#include "support/text.h"

#include <string.h>

static int compare_places(int line, int column, int other_line, int other_column) {
    return line != other_line ? line - other_line : column - other_column;
}

static bool ends_before(SourceRange a, SourceRange b) {
    return compare_places(a.end_line, a.end_column, b.line, b.column) <= 0;
}

static bool same_range(SourceRange a, SourceRange b) {
    return strcmp(a.file, b.file) == 0 && a.line == b.line && a.column == b.column &&
           a.end_line == b.end_line && a.end_column == b.end_column;
}

bool edits_admit(SourceEdits edits, SourceEdit edit) {
    for (int i = 0; i < edits.count; i++) {
        SourceRange other = edits.items[i].range;
        if (same_range(other, edit.range))
            return strcmp(edits.items[i].text, edit.text) == 0;
        if (strcmp(other.file, edit.range.file) == 0 && !ends_before(other, edit.range) &&
            !ends_before(edit.range, other))
            return false;
    }
    return true;
}

void edits_add(Arena *arena, SourceEdits *edits, SourceEdit edit) {
    int place = 0;
    for (; place < edits->count; place++) {
        SourceRange other = edits->items[place].range;
        if (same_range(other, edit.range))
            return;
        int by_file = strcmp(other.file, edit.range.file);
        if (by_file ? by_file > 0 : !ends_before(other, edit.range))
            break;
    }
    edit.range.file = arena_strdup(arena, edit.range.file);
    edit.text = arena_strdup(arena, edit.text);
    ARRAY_PUSH(arena, edits, edit);
    memmove(&edits->items[place + 1], &edits->items[place],
            (size_t)(edits->count - 1 - place) * sizeof edit);
    edits->items[place] = edit;
}

SourceEdits edits_of_file(SourceEdits edits, int first) {
    SourceEdits some = {.items = &edits.items[first]};
    while (first + some.count < edits.count &&
           strcmp(some.items[some.count].range.file, some.items->range.file) == 0)
        some.count++;
    return some;
}

static bool place_fits(Lines lines, int number, int column) {
    if (number < 1 || number > lines.count || column < 1)
        return false;
    Line line = lines.items[number - 1];
    return column <= line.length ? (line.text[column - 1] & 0xc0) != 0x80
                                 : column == line.length + 1;
}

bool range_fits(SourceRange range, Lines lines) {
    return place_fits(lines, range.line, range.column) &&
           place_fits(lines, range.end_line, range.end_column) &&
           compare_places(range.line, range.column, range.end_line, range.end_column) <= 0;
}

const char *edits_apply(Arena *arena, SourceEdits edits, Lines lines) {
    Text text = {.arena = arena};
    const char *rest = lines.items->text;
    for (int i = 0; i < edits.count; i++) {
        SourceRange range = edits.items[i].range;
        const char *start = lines.items[range.line - 1].text + range.column - 1;
        text_append_bytes(&text, rest, (size_t)(start - rest));
        text_append(&text, edits.items[i].text);
        rest = lines.items[range.end_line - 1].text + range.end_column - 1;
    }
    text_append(&text, rest);
    return text_string(&text);
}

const char *edits_describe(Arena *arena, SourceEdits edits) {
    Text text = {.arena = arena};
    for (const SourceEdit *edit = edits.items; edit && edit < edits.items + edits.count; edit++)
        text_printf(&text, "%s:%d:%d-%d:%d %s\n", edit->range.file, edit->range.line,
                    edit->range.column, edit->range.end_line, edit->range.end_column, edit->text);
    return text_string(&text);
}

int edits_move_line(SourceEdits edits, const char *file, int line) {
    int moved = line;
    for (int i = 0; i < edits.count; i++) {
        SourceRange range = edits.items[i].range;
        if (!string_equal(range.file, file) || range.end_line > line)
            continue;
        moved -= range.end_line - range.line;
        for (const char *next = edits.items[i].text; (next = strchr(next, '\n')); next++)
            moved++;
    }
    return moved;
}
