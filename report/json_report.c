// Results are printed as they come. Only the findings and errors, which follow them, are kept.
#include "report/json_report.h"

#include <stdlib.h>

// Twelve digits hide the last bits' noise, as in 0.30000000000000004.
enum { DUMP_FLAGS = JSON_ENCODE_ANY | JSON_REAL_PRECISION(12) };

typedef enum { LIST_FINDINGS, LIST_ERRORS, LIST_WARNINGS, LIST_COUNT } List;

static const char *const LIST_NAMES[LIST_COUNT] = {"findings", "errors", "warnings"};

typedef struct {
    size_t result_count;
    json_t *remarks;
} State;

json_t *json_report_create(void) {
    json_t *report =
        json_pack("{si ss s[]}", "schema", REPORT_SCHEMA, "version", KANALYZE_VERSION, "results");
    for (List list = 0; list < LIST_COUNT; list++)
        json_object_set_new(report, LIST_NAMES[list], json_array());
    return report;
}

// Takes over the remark.
static void add_remark(json_t *report, List list, const Analysis *analysis, json_t *remark) {
    json_object_set_new(remark, "defines", defines_to_json(analysis->defines));
    json_array_append_new(json_object_get(report, LIST_NAMES[list]), remark);
}

void json_report_add_remarks(json_t *report, const Analysis *analysis) {
    for (int i = 0; i < analysis->findings.count; i++)
        add_remark(report, LIST_FINDINGS, analysis, finding_to_json(&analysis->findings.items[i]));
    for (int i = 0; i < analysis->messages.count; i++) {
        const Message *message = &analysis->messages.items[i];
        List list = message->diagnostic.kind > DIAGNOSTIC_WARNING ? LIST_ERRORS : LIST_WARNINGS;
        add_remark(report, list, analysis, message_to_json(message));
    }
}

const char *json_report_text(Arena *arena, const json_t *value) {
    char *dumped = json_dumps(value, DUMP_FLAGS);
    const char *text = dumped ? arena_strdup(arena, dumped) : "";
    free(dumped);
    return text;
}

static void print_item(FILE *stream, size_t index, const json_t *item) {
    fputs(index ? ",\n    " : "\n    ", stream);
    json_dumpf(item, stream, DUMP_FLAGS);
}

static void end_list(FILE *stream, size_t count) {
    fputs(count ? "\n  ]" : "]", stream);
}

static void print_member(FILE *stream, const char *name, const json_t *value) {
    fprintf(stream, "\n  \"%s\": ", name);
    if (!json_is_array(value)) {
        json_dumpf(value, stream, DUMP_FLAGS);
        return;
    }
    fputc('[', stream);
    for (size_t i = 0; i < json_array_size(value); i++)
        print_item(stream, i, json_array_get(value, i));
    end_list(stream, json_array_size(value));
}

void json_report_print(FILE *stream, json_t *report) {
    char separator = '{';
    const char *name;
    json_t *value;
    json_object_foreach(report, name, value) {
        fputc(separator, stream);
        print_member(stream, name, value);
        separator = ',';
    }
    fputs("\n}\n", stream);
}

static void begin(Report *report) {
    State *state = report->state = ARENA_NEW(report->arena, State);
    state->remarks = json_report_create();
    fprintf(report->console.stream,
            "{\n  \"schema\": %d,\n  \"version\": \"%s\",\n  \"results\": [", REPORT_SCHEMA,
            KANALYZE_VERSION);
}

static void add(Report *report, const Analysis *analysis) {
    State *state = report->state;
    for (int i = 0; i < analysis->results.count; i++) {
        json_t *result = result_to_json(&analysis->results.items[i], report->options.listing);
        print_item(report->console.stream, state->result_count++, result);
        json_decref(result);
    }
    json_report_add_remarks(state->remarks, analysis);
}

static void end(Report *report) {
    State *state = report->state;
    FILE *stream = report->console.stream;
    end_list(stream, state->result_count);
    for (List list = 0; list < LIST_COUNT; list++) {
        fputc(',', stream);
        print_member(stream, LIST_NAMES[list], json_object_get(state->remarks, LIST_NAMES[list]));
    }
    fputs("\n}\n", stream);
    json_decref(state->remarks);
}

const ReportFormat json_format = {"json", begin, add, end};
