// CSV as RFC 4180 has it, from JSON objects. A column is a member's dotted name.
#pragma once

#include "report/report.h"

#include <jansson.h>

// Every field of a result that these options give, then `defines.NAME` for each macro.
StringList csv_result_columns(Arena *arena, const ReportOptions *options);

void csv_print_table(const Console *console, StringList columns, const json_t *rows);

// Quoted if need be, and never as a formula.
void csv_print_cell(FILE *stream, const char *text);
