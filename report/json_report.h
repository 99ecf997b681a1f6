// The JSON report, for commands that gather their results before they print them.
#pragma once

#include "report/report.h"
#include "results/fields.h"

// It changes only if a field is renamed or removed, or comes to mean something else.
enum { REPORT_SCHEMA = 1 };

// A report with no results, findings or errors yet. The caller owns the reference.
json_t *json_report_create(void);

// Adds the analysis's findings, its errors, and the compilers' warnings and notes.
void json_report_add_remarks(json_t *report, const Analysis *analysis);

// Prints an object with each item of its lists on a line of its own.
void json_report_print(FILE *stream, json_t *report);

// As the report prints a value.
const char *json_report_text(Arena *arena, const json_t *value);
