#include "report/messages.h"

#include "report/figures.h"
#include "report/findings.h"
#include "results/source_lines.h"
#include "support/numbers.h"

// A source line that is longer is shown in part, from a little before the caret.
enum { EXCERPT_COLUMNS = PAGE_COLUMNS - 12, EXCERPT_LEAD_BYTES = 40 };

static const Style SEVERITY_STYLES[] = {
    [SEVERITY_NOTE] = STYLE_CYAN, [SEVERITY_WARNING] = STYLE_MAGENTA, [SEVERITY_ERROR] = STYLE_RED};

// Returns the columns that it takes.
static int print_opening(const Console *console, Location location, Severity severity) {
    const char *place = figure_location(console->arena, location), *level = severity_id(severity);
    console_print(console, STYLE_BOLD, "%s: ", place);
    console_print(console, SEVERITY_STYLES[severity], "%s: ", level);
    return console_width(place) + console_width(level) + 2 * console_width(": ");
}

static const char *source_line(Arena *arena, SourceFiles sources, Location location) {
    Arena *scratch = arena_create();
    Line line = source_line_at(&(SourceLines){.arena = scratch, .files = sources}, location);
    const char *text = arena_strndup(arena, line.text, (size_t)line.length);
    arena_destroy(scratch);
    return text;
}

static void print_excerpt(const Console *console, Location location, SourceFiles sources) {
    Arena *arena = console->arena;
    const char *line = location.line > 0 ? source_line(arena, sources, location) : "";
    if (!*line)
        return;
    int caret = min_int(max_int(location.column - 1, 0), (int)strlen(line));
    int start = caret >= EXCERPT_COLUMNS ? caret - EXCERPT_LEAD_BYTES : 0;
    while (start < caret && (line[start] & 0xc0) == 0x80)
        start++;
    const char *before = start ? "…" : "";
    const char *shown = console_safe(arena, line + start);
    int length = (int)console_fit(shown, EXCERPT_COLUMNS, false);
    console_print(console, STYLE_PLAIN, "%5d | %s%.*s%s\n", location.line, before, length, shown,
                  shown[length] ? "…" : "");
    if (location.column <= 0)
        return;
    const char *lead = arena_strndup(arena, line + start, (size_t)(caret - start));
    int indent = console_width(before) + console_width(console_safe(arena, lead));
    console_print(console, STYLE_PLAIN, "      | %*s", indent, "");
    console_print(console, STYLE_GREEN, "^\n");
}

void print_diagnostic(const Console *console, const Diagnostic *diagnostic, SourceFiles sources) {
    Severity severity = diagnostic->kind == DIAGNOSTIC_NOTE      ? SEVERITY_NOTE
                        : diagnostic->kind == DIAGNOSTIC_WARNING ? SEVERITY_WARNING
                                                                 : SEVERITY_ERROR;
    print_opening(console, diagnostic->location, severity);
    // Later lines are indented, so that none can pass for a diagnostic of its own.
    const char *indent = "";
    for (const char *line = diagnostic->message; line; indent = "    ") {
        const char *end = strchrnul(line, '\n');
        console_print(console, STYLE_PLAIN, "%s%.*s\n", indent, (int)(end - line), line);
        line = *end && end[1] ? end + 1 : NULL;
    }
    print_excerpt(console, diagnostic->location, sources);
}

void print_messages(const Console *console, const Analysis *analysis, bool with_unsupported) {
    for (int i = 0; i < analysis->messages.count; i++) {
        const Message *message = &analysis->messages.items[i];
        Diagnostic diagnostic = message->diagnostic;
        if (diagnostic.kind == DIAGNOSTIC_UNSUPPORTED && !message_is_failure(analysis, message)) {
            if (!with_unsupported)
                continue;
            diagnostic.kind = DIAGNOSTIC_NOTE;
        }
        diagnostic.message = message_sentence(console->arena, analysis, message);
        print_diagnostic(console, &diagnostic, analysis->sources);
    }
}

void print_finding(const Console *console, const Analysis *analysis, const Finding *finding) {
    Arena *arena = console->arena;
    const char *text =
        arena_printf(arena, "%s [%s]", finding_sentence(arena, analysis, finding), finding->rule);
    print_opening(console, finding->location, finding->severity);
    console_print(console, STYLE_PLAIN, "%s\n", console_safe(arena, text));
}

void print_finding_wrapped(const Console *console, const Analysis *analysis,
                           const Finding *finding) {
    Arena *arena = console->arena;
    int column = print_opening(console, finding->location, finding->severity);
    console_wrap(console, STYLE_PLAIN, column, 4,
                 arena_printf(arena, "%s%s [%s]", finding->message,
                              finding_aside(arena, analysis, finding), finding->rule));
    if (finding->hint && *finding->hint)
        console_paragraph(console, STYLE_PLAIN, "    hint: ", 4, finding->hint);
}
