// The HTML report is the page that the build made of page/report/, with the results as JSON where
// it has a mark for them. Its scripts draw everything.
#include "report/html/html.h"

#include "report/html/data.h"
#include "support/embedded.h"

#include <string.h>

#define DATA_MARK "<!-- data -->"

extern const EmbeddedFile report_page[];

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

void html_add_data(Report *report, const char *kind, json_t *data) {
    FILE *stream = report->console.stream;
    fprintf(stream, "<script type=\"application/json\" class=\"%s\">", kind);
    json_dump_callback(data, write_escaped, stream, JSON_COMPACT | JSON_REAL_PRECISION(7));
    fputs("</script>\n", stream);
    json_decref(data);
}

static void begin(Report *report) {
    const char *page = report_page->bytes;
    fwrite(page, 1, (size_t)(strstr(page, DATA_MARK) - page), report->console.stream);
    html_add_data(report, "words", html_words(report->console.arena));
}

static void add(Report *report, const Analysis *analysis) {
    html_add_data(report, "analysis", html_analysis(report->console.arena, analysis));
}

static void end(Report *report) {
    fputs(strstr(report_page->bytes, DATA_MARK) + strlen(DATA_MARK), report->console.stream);
}

const ReportFormat html_format = {"html", begin, add, end};
