// The one table of a result's fields. JSON, CSV, Lua, `diff` and the glossary all come from it.
#pragma once

#include "results/analysis.h"

#include <jansson.h>

typedef struct {
    const char *name;    // nested names joined by dots
    const char *heading; // as a table's column
    const char *meaning; // a plain sentence or two
} FieldInfo;

int field_count(void);
const FieldInfo *field_at(int index);
const FieldInfo *field_find(const char *name);

// The result as an object of the JSON report. The caller owns the reference.
json_t *result_to_json(const Result *result, bool with_listing);

// A field of such an object by its dotted name, or NULL.
json_t *field_value(const json_t *result, const char *name);

// The objects of the report's `findings` and `errors`. The caller owns the reference.
json_t *finding_to_json(const Finding *finding);
json_t *message_to_json(const Message *message);

// A JSON string from any bytes: what is not UTF-8 becomes U+FFFD, and NULL becomes null.
json_t *json_from_text(const char *text);
