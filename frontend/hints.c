#include "frontend/hints.h"

#include <string.h>

// As Clang, glslang and our HLSL compiler word it.
static bool is_about_unknown_name(const char *message) {
    return (strstr(message, "undeclared identifier") || strstr(message, "unknown type name")) &&
           !strstr(message, "did you mean");
}

void hint_at_missing_macro(Diagnostics *diagnostics) {
    int first = 0;
    while (first < diagnostics->count && diagnostics->items[first].kind != DIAGNOSTIC_ERROR)
        first++;
    if (first == diagnostics->count)
        return;
    Diagnostic *error = &diagnostics->items[first];
    const char *quote = strchr(error->message, '\'');
    if (!quote || !is_about_unknown_name(error->message))
        return;
    int length = (int)strspn(quote + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
    if (quote[1 + length] == '\'')
        error->message = arena_printf(diagnostics->arena,
                                      "%s; if the host program defines it, give -D %.*s=VALUE",
                                      error->message, length, quote + 1);
}
