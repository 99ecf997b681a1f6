#include "report/csv.h"

#include "report/json_report.h"
#include "support/string_list.h"
#include "support/text.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// A spreadsheet would run such text as a formula.
static bool looks_like_formula(const char *text) {
    char *end;
    strtod(text, &end);
    return *text && strchr("=+-@\t\r", *text) && *end;
}

void csv_print_cell(FILE *stream, const char *text) {
    bool quoted = strpbrk(text, ",\"\r\n");
    if (quoted)
        fputc('"', stream);
    if (looks_like_formula(text))
        fputc('\'', stream);
    for (; *text; text++) {
        if (*text == '"')
            fputc('"', stream);
        fputc(*text, stream);
    }
    if (quoted)
        fputc('"', stream);
}

// A list of numbers or of words is its items with spaces between; any other compound is JSON.
static const char *cell_text(Arena *arena, const json_t *value) {
    if (!value || json_is_null(value))
        return "";
    if (json_is_string(value))
        return json_string_value(value);
    if (json_is_object(value) && !json_object_size(value))
        return "";
    if (!json_is_array(value) || json_is_object(json_array_get(value, 0)))
        return json_report_text(arena, value);
    StringList items = {0};
    for (size_t i = 0; i < json_array_size(value); i++)
        ARRAY_PUSH(arena, &items, cell_text(arena, json_array_get(value, i)));
    return strings_join(arena, items, " ");
}

// Even a file or a pipe may end up on a terminal. A cell keeps its lines and tabs.
static const char *harmless_text(Arena *arena, const char *text) {
    Text harmless = {.arena = arena};
    while (*text) {
        size_t length = strcspn(text, "\n\t"), kept = strspn(text + length, "\n\t");
        text_append(&harmless, console_safe(arena, arena_strndup(arena, text, length)));
        text_append_bytes(&harmless, text + length, kept);
        text += length + kept;
    }
    return text_string(&harmless);
}

static void print_line(const Console *console, StringList columns, const json_t *row) {
    bool on_terminal = isatty(fileno(console->stream));
    for (int i = 0; i < columns.count; i++) {
        const char *name = columns.items[i];
        if (i)
            fputc(',', console->stream);
        const char *text = row ? cell_text(console->arena, field_value(row, name)) : name;
        // A program needs a file's very name to open it.
        bool is_exact = !on_terminal && strcmp(name, "file") == 0;
        csv_print_cell(console->stream, is_exact ? text : harmless_text(console->arena, text));
    }
    fputc('\n', console->stream);
}

void csv_print_table(const Console *console, StringList columns, const json_t *rows) {
    print_line(console, columns, NULL);
    for (size_t i = 0; i < json_array_size(rows); i++)
        print_line(console, columns, json_array_get(rows, i));
}

StringList csv_result_columns(Arena *arena, const ReportOptions *options) {
    StringList columns = {0};
    for (int i = 0; i < field_count(); i++) {
        const char *name = field_at(i)->name;
        if ((options->listing || strcmp(name, "isa") != 0) &&
            (options->emitted || strcmp(name, "emitted") != 0))
            ARRAY_PUSH(arena, &columns, name);
    }
    for (int i = 0; i < options->define_names.count; i++)
        ARRAY_PUSH(arena, &columns,
                   arena_printf(arena, "defines.%s", options->define_names.items[i]));
    return columns;
}

static void begin(Report *report) {
    print_line(&report->console, csv_result_columns(report->console.arena, &report->options), NULL);
}

static void add(Report *report, const Analysis *analysis) {
    StringList columns = csv_result_columns(report->console.arena, &report->options);
    for (int i = 0; i < analysis->results.count; i++) {
        json_t *result = result_to_json(&analysis->results.items[i], report->options.listing);
        print_line(&report->console, columns, result);
        json_decref(result);
    }
}

const ReportFormat csv_format = {"csv", begin, add, NULL};
