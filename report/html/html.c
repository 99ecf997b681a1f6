// The HTML report is page/index.html with the style sheets and scripts that it names put inside it,
// and with the results as JSON where it has a mark for them. The scripts draw everything.
#include "report/html/data.h"
#include "report/report.h"
#include "support/embedded.h"
#include "support/text.h"

#include <string.h>

#define DATA_MARK "<!-- data -->"

extern const EmbeddedFile html_page_files[];

typedef struct {
    const char *reference; // what comes before a file's name
    const char *tag;       // that holds its text instead
} Inclusion;

static const Inclusion INCLUSIONS[] = {{"<link rel=\"stylesheet\" href=\"", "style"},
                                       {"<script src=\"", "script"}};

// The file whose name is at `name`, up to a quote or the end.
static const char *page_file(const char *name) {
    size_t length = strcspn(name, "\"");
    for (const EmbeddedFile *file = html_page_files; file->name; file++)
        if (strlen(file->name) == length && strncmp(file->name, name, length) == 0)
            return file->bytes;
    return "";
}

static void print_line(FILE *stream, const char *line, size_t length) {
    const char *start = line + strspn(line, " ");
    for (const Inclusion *each = INCLUSIONS; each < INCLUSIONS + COUNT_OF(INCLUSIONS); each++)
        if (starts_with(start, each->reference)) {
            fprintf(stream, "<%s>\n%s</%s>\n", each->tag,
                    page_file(start + strlen(each->reference)), each->tag);
            return;
        }
    fwrite(line, 1, length, stream);
}

static void print_page(FILE *stream, const char *text, const char *end) {
    while (text < end) {
        const char *newline = memchr(text, '\n', (size_t)(end - text));
        const char *next = newline ? newline + 1 : end;
        print_line(stream, text, (size_t)(next - text));
        text = next;
    }
}

// Only a "<" can end a script element early, and JSON has one only within a string.
static int write_escaped(const char *bytes, size_t size, void *stream) {
    for (size_t i = 0; i < size; i++) {
        if (bytes[i] == '<')
            fputs("\\u003c", stream);
        else
            putc(bytes[i], stream);
    }
    return 0;
}

// Takes the reference.
static void print_data(FILE *stream, const char *kind, json_t *data) {
    fprintf(stream, "<script type=\"application/json\" class=\"%s\">", kind);
    json_dump_callback(data, write_escaped, stream, JSON_COMPACT | JSON_REAL_PRECISION(7));
    fputs("</script>\n", stream);
    json_decref(data);
}

static void begin(Report *report) {
    const char *page = page_file("index.html");
    print_page(report->console.stream, page, strstr(page, DATA_MARK));
    print_data(report->console.stream, "words", html_words());
}

static void add(Report *report, const Analysis *analysis) {
    print_data(report->console.stream, "analysis", html_analysis(report->console.arena, analysis));
}

static void end(Report *report) {
    const char *rest = strstr(page_file("index.html"), DATA_MARK) + strlen(DATA_MARK);
    print_page(report->console.stream, rest, rest + strlen(rest));
}

const ReportFormat html_format = {"html", begin, add, end};
