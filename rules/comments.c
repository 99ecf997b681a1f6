#include "rules/comments.h"

#include "support/nearest.h"
#include "support/string_list.h"
#include "support/text.h"

#include <string.h>

static const char MARK[] = "kanalyze:";

static const char *skip(const char *text, const char *characters) {
    return text + strspn(text, characters);
}

static const char *line_text(Arena *arena, Lines lines, int number) {
    Line line = lines_at(lines, number);
    return arena_strndup(arena, line.text, (size_t)line.length);
}

// Where the comment starts that has the mark as its first word, or NULL. Listings use ';'.
static const char *comment_start(const char *line, const char *mark) {
    while (mark > line && strchr(" \t", mark[-1]))
        mark--;
    const char *end = mark;
    while (mark > line && strchr("/*", mark[-1]))
        mark--;
    return end - mark >= 2 ? mark : mark > line && mark[-1] == ';' ? mark - 1 : NULL;
}

// Whether a line can stand between a comment and the code that it is about.
static bool is_preamble(const char *line) {
    line = skip(line, " \t");
    bool attribute = (*line == '[' && ends_with(line, "]")) ||
                     (strstr(line, "__attribute") && !strstr(line, "void"));
    return attribute || !*line || starts_with(line, "//") || starts_with(line, "#pragma") ||
           strcmp(line, "kernel") == 0 || strcmp(line, "__kernel") == 0 ||
           ends_with(line, "kernel void");
}

static int next_code_line(Arena *arena, Lines lines, int number) {
    number++;
    while (number < lines.count && is_preamble(line_text(arena, lines, number)))
        number++;
    return number;
}

static StringList read_names(Arena *arena, const char *text, StringList known, Location location,
                             Diagnostics *diagnostics) {
    StringList names = {0};
    for (size_t length; text = skip(text, " \t,"), !starts_with(text, "--"); text += length) {
        length = strcspn(text, " \t,*(:\"\\");
        if (length == 0)
            break;
        const char *name = arena_strndup(arena, text, length);
        if (strings_find(known, name) < 0)
            diagnose(diagnostics, DIAGNOSTIC_WARNING, location, "no rule is named '%s'%s", name,
                     nearest_hint(arena, name, known));
        ARRAY_PUSH(arena, &names, name);
    }
    return names;
}

static void read_line(Arena *arena, Lines lines, Location location, StringList known,
                      Suppressions *suppressions, Diagnostics *diagnostics) {
    const char *line = line_text(arena, lines, location.line);
    const char *mark = strstr(line, MARK);
    const char *comment = mark ? comment_start(line, mark) : NULL;
    if (!comment)
        return;
    location.column = (int)(mark - line) + 1;
    const char *rest = skip(mark + strlen(MARK), " \t");
    const char *verb = arena_strndup(arena, rest, strcspn(rest, " \t*"));
    Suppression suppression = {.file = location.file};
    if (strcmp(verb, "ignore") == 0) {
        suppression.first_line = suppression.last_line = location.line;
        if (comment == skip(line, " \t"))
            suppression.last_line = next_code_line(arena, lines, location.line);
    } else if (strcmp(verb, "ignore-file") != 0) {
        diagnose(diagnostics, DIAGNOSTIC_WARNING, location,
                 "expected 'ignore' or 'ignore-file' after '%s'", MARK);
        return;
    }
    suppression.rules = read_names(arena, rest + strlen(verb), known, location, diagnostics);
    ARRAY_PUSH(arena, suppressions, suppression);
}

Suppressions suppressions_find(SourceLines *sources, StringList rule_names,
                               Diagnostics *diagnostics) {
    Suppressions suppressions = {0};
    for (int i = 0; i < sources->files.count; i++) {
        const SourceFile *file = &sources->files.items[i];
        if (!file->text || !memmem(file->text, file->length, MARK, strlen(MARK)))
            continue;
        Lines lines = source_lines_of(sources, file->path);
        for (int line = 1; line <= lines.count; line++)
            read_line(sources->arena, lines, (Location){file->path, line, 0}, rule_names,
                      &suppressions, diagnostics);
    }
    return suppressions;
}

static bool reaches(const Suppression *suppression, Location location) {
    return string_equal(suppression->file, location.file) &&
           (!suppression->last_line ||
            (location.line >= suppression->first_line && location.line <= suppression->last_line));
}

bool suppressions_cover(Suppressions suppressions, const char *rule, Location location,
                        const Kernel *kernel) {
    for (int i = 0; i < suppressions.count; i++) {
        const Suppression *suppression = &suppressions.items[i];
        if ((!suppression->rules.count || strings_find(suppression->rules, rule) >= 0) &&
            (reaches(suppression, location) || reaches(suppression, kernel->location)))
            return true;
    }
    return false;
}
