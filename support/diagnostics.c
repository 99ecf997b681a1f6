#include "support/diagnostics.h"

#include <string.h>

bool diagnose(Diagnostics *diagnostics, DiagnosticKind kind, Location location, const char *format,
              ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vprintf(diagnostics->arena, format, arguments);
    va_end(arguments);
    if (location.file)
        location.file = arena_strdup(diagnostics->arena, location.file);
    ARRAY_PUSH(diagnostics->arena, diagnostics, (Diagnostic){kind, location, message});
    return false;
}

bool diagnostics_failed(const Diagnostics *diagnostics) {
    for (int i = 0; i < diagnostics->count; i++)
        if (diagnostics->items[i].kind > DIAGNOSTIC_WARNING)
            return true;
    return false;
}

int compare_lines(Location a, Location b) {
    int by_file = a.file == b.file ? 0 : strcmp(a.file ? a.file : "", b.file ? b.file : "");
    return by_file ? by_file : a.line - b.line;
}
