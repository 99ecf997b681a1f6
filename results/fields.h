// The one table of a result's fields. JSON, CSV, Lua, `diff` and the glossary all come from it.
#pragma once

#include "results/json.h"

typedef enum { BETTER_NEITHER, BETTER_LESS, BETTER_MORE } Better;

typedef struct {
    const char *name;    // nested names joined by dots
    const char *heading; // as a table's column
    const char *meaning; // a plain sentence or two
    Better better;
} FieldInfo;

int field_count(void);
const FieldInfo *field_at(int index);
const FieldInfo *field_find(const char *name);

// The result as an object of the JSON report. The caller owns the reference.
json_t *result_to_json(const Result *result, bool with_listing);

// A field of such an object by its dotted name, or NULL.
json_t *field_value(const json_t *result, const char *name);

// Likewise, as a number; NAN if it is missing or null.
double field_number(const json_t *result, const char *name);

// Stores a value by its dotted name, and takes over its reference. NULL makes only the outer
// object.
void field_set(json_t *object, const char *name, json_t *value);
