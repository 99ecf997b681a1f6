#include "report/patch.h"

#include "support/numbers.h"
#include "support/paths.h"
#include "support/text.h"

#include <string.h>
#include <unistd.h>

enum { CONTEXT_LINES = 3 };

bool patch_add(Patch *patch, const Analysis *analysis, const Finding *finding) {
    Arena *arena = patch->arena;
    SourceEdits edits = finding->change.edits;
    for (int adds = 0; adds < 2; adds++)
        for (int i = 0; i < edits.count; i++) {
            SourceEdit edit = edits.items[i];
            SourceFile file =
                analysis->sources.items[source_index(analysis->sources, edit.range.file)];
            // Two kernels may reach one header by different paths.
            edit.range.file = path_short(arena, file.path);
            if (!edits_admit(patch->edits, edit))
                return false;
            if (adds)
                edits_add(arena, &patch->edits, edit);
            if (adds && source_index(patch->files, edit.range.file) < 0)
                ARRAY_PUSH(arena, &patch->files,
                           (SourceFile){.path = edit.range.file,
                                        .text = arena_strndup(arena, file.text, file.length),
                                        .length = file.length});
        }
    return true;
}

// A column of the line that was read, in the line as it is saved: the bytes before it, or else
// those after it, must be the same in both. 0 if neither are.
static int saved_column(Line read, Line saved, int column) {
    int before = column - 1, after = read.length - before;
    if (after <= saved.length &&
        memcmp(read.text + before, saved.text + saved.length - after, (size_t)after) == 0)
        return saved.length - after + 1;
    return before <= saved.length && memcmp(read.text, saved.text, (size_t)before) == 0 ? column
                                                                                        : 0;
}

static const char *with_line_ending(Arena *arena, const char *text, Line line) {
    Text ended = {.arena = arena};
    for (; *text; text++) {
        if (*text == '\n' && line.text[line.length] == '\r')
            text_append_char(&ended, '\r');
        text_append_char(&ended, *text);
    }
    return text_string(&ended);
}

// Returns none if they can't be placed.
static SourceEdits saved_edits(Arena *arena, SourceEdits edits, Lines read, Lines saved) {
    SourceEdits moved = {0};
    for (int i = 0; i < edits.count && read.count == saved.count; i++) {
        SourceEdit edit = edits.items[i];
        SourceRange *range = &edit.range;
        Line first = lines_at(saved, range->line), last = lines_at(saved, range->end_line);
        range->column = saved_column(lines_at(read, range->line), first, range->column);
        range->end_column = saved_column(lines_at(read, range->end_line), last, range->end_column);
        if (!range->column || !range->end_column ||
            last.text + range->end_column < first.text + range->column || !edits_admit(moved, edit))
            return (SourceEdits){0};
        edit.text = with_line_ending(arena, edit.text, first);
        ARRAY_PUSH(arena, &moved, edit);
    }
    return moved;
}

// Lines `first` to `last` with their endings.
static const char *text_of_lines(Arena *arena, Lines lines, int first, int last) {
    if (first > last)
        return "";
    const char *start = lines.items[first - 1].text;
    return last < lines.count
               ? arena_strndup(arena, start, (size_t)(lines.items[last].text - start))
               : start;
}

// Returns how many lines the text has.
static int append_lines(Text *hunk, char mark, const char *text) {
    int count = 0;
    for (const char *end; *text; text = end + (*end != '\0'), count++) {
        end = strchrnul(text, '\n');
        text_printf(hunk, "%c%.*s\n%s", mark, (int)(end - text), text,
                    *end ? "" : "\\ No newline at end of file\n");
    }
    return count;
}

// Appends the hunk that starts with the edit at `*next`, and moves that on. `*growth` is the lines
// that earlier hunks have added.
static void append_hunk(Text *diff, SourceEdits edits, Lines lines, int *next, int *growth) {
    Arena *arena = diff->arena;
    Text hunk = {.arena = arena};
    int start = max_int(edits.items[*next].range.line - CONTEXT_LINES, 1), done = start - 1;
    int kept = 0, removed = 0, added = 0;
    do {
        int first = edits.items[*next].range.line, last = first;
        SourceEdits some = {0};
        for (; *next < edits.count && edits.items[*next].range.line <= last + 1; ++*next) {
            SourceEdit edit = edits.items[*next];
            last = max_int(last, edit.range.end_line);
            edit.range.line -= first - 1;
            edit.range.end_line -= first - 1;
            ARRAY_PUSH(arena, &some, edit);
        }
        const char *old = text_of_lines(arena, lines, first, last);
        kept += append_lines(&hunk, ' ', text_of_lines(arena, lines, done + 1, first - 1));
        removed += append_lines(&hunk, '-', old);
        added += append_lines(&hunk, '+',
                              edits_apply(arena, some, lines_split(arena, old, strlen(old))));
        done = last;
    } while (*next < edits.count && edits.items[*next].range.line <= done + 2 * CONTEXT_LINES + 1);
    kept += append_lines(
        &hunk, ' ',
        text_of_lines(arena, lines, done + 1, min_int(done + CONTEXT_LINES, lines.count)));
    text_printf(diff, "@@ -%d,%d +%d,%d @@\n%s", start, kept + removed, start + *growth,
                kept + added, text_string(&hunk));
    *growth += added - removed;
}

// In C's quotes where `patch` would otherwise misread it.
static const char *header_name(Arena *arena, char side, const char *path) {
    Text name = {.arena = arena};
    bool needs_quotes = false;
    for (const char *next = path + (*path == '/'); *next; next++) {
        bool is_special = (unsigned char)*next < ' ' || *next == '"' || *next == '\\';
        text_printf(&name, is_special ? "\\%03o" : "%c", *next);
        needs_quotes |= is_special || *next == ' ';
    }
    return arena_printf(arena, needs_quotes ? "\"%c/%s\"" : "%c/%s", side, text_string(&name));
}

static bool is_patchable(SourceFile file) {
    for (const char *next = file.text; (next = strchr(next, '\r')); next++)
        if (next[1] != '\n')
            return false;
    return strlen(file.text) == file.length;
}

bool patch_print_file(const Console *console, SourceEdits edits, SourceFile read,
                      SourceFile saved) {
    Arena *arena = console->arena;
    Lines lines = lines_split(arena, saved.text, saved.length);
    edits = saved_edits(arena, edits, lines_split(arena, read.text, read.length), lines);
    if (!edits.count || !is_patchable(saved))
        return false;
    Text diff = {.arena = arena};
    text_printf(&diff, "--- %s\n+++ %s\n", header_name(arena, 'a', read.path),
                header_name(arena, 'b', read.path));
    for (int next = 0, growth = 0; next < edits.count;)
        append_hunk(&diff, edits, lines, &next, &growth);
    // Only a terminal gets anything but the very bytes.
    if (isatty(fileno(console->stream)))
        console_print(console, STYLE_PLAIN, "%s", diff.bytes);
    else
        fputs(diff.bytes, console->stream);
    return true;
}
