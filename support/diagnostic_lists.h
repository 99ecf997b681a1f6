// Whole lists of diagnostics.
#pragma once

#include "support/diagnostics.h"

static inline void diagnostics_append(Diagnostics *to, const Diagnostics *from) {
    for (int i = 0; i < from->count; i++)
        diagnose(to, from->items[i].kind, from->items[i].location, "%s", from->items[i].message);
}

// Of those that are worse than a warning.
static inline int diagnostics_error_count(const Diagnostics *diagnostics) {
    int count = 0;
    for (int i = 0; i < diagnostics->count; i++)
        count += diagnostics->items[i].kind > DIAGNOSTIC_WARNING;
    return count;
}
