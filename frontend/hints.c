#include "frontend/hints.h"

#include "support/string_list.h"
#include "support/text.h"

#include <string.h>

enum { MAX_SHOWN_ERRORS = 50, MAX_LISTED_NAMES = 200 };

#define CAPITALS "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

// As Clang, glslang and our HLSL compiler word it.
const char *unknown_name_in(Arena *arena, const Diagnostic *diagnostic) {
    const char *message = diagnostic->message, *quote = strchr(message, '\'');
    bool is_about_one =
        strstr(message, "undeclared identifier") || strstr(message, "unknown type name");
    if (diagnostic->kind != DIAGNOSTIC_ERROR || !is_about_one || !quote)
        return NULL;
    return arena_strndup(arena, quote + 1, strcspn(quote + 1, "'"));
}

// These belong to the language or its runtime.
static bool is_reserved(const char *name) {
    return starts_with(name, "__") || starts_with(name, "hip") || starts_with(name, "cuda");
}

// A name that is much like a known one is more likely a slip.
static bool looks_like_macro(const char *name, const char *message, bool lacks_header) {
    return !strstr(message, "did you mean") &&
           (!name[strspn(name, CAPITALS)] || (strchr(name, '_') && !lacks_header));
}

static const char *advice_on(Arena *arena, StringList names) {
    if (names.count == 1)
        return arena_printf(arena, "if the host program defines it, give -D %s=VALUE",
                            names.items[0]);
    return arena_printf(arena,
                        "%d names are missing in all, and if the host program defines them, give "
                        "-D %s=VALUE",
                        names.count, strings_join(arena, names, "=VALUE -D "));
}

void hint_at_missing_macros(Diagnostics *diagnostics) {
    Arena *arena = diagnostics->arena;
    StringList names = {0};
    bool has_macro = false, lacks_header = false;
    for (int i = 0; i < diagnostics->count; i++)
        lacks_header |= strstr(diagnostics->items[i].message, MISSING_HEADER_NOTE) != NULL;
    for (int i = 0; i < diagnostics->count && names.count < MAX_LISTED_NAMES; i++) {
        const char *name = unknown_name_in(arena, &diagnostics->items[i]);
        if (name && !is_reserved(name)) {
            strings_add_once(arena, &names, name);
            has_macro |= looks_like_macro(name, diagnostics->items[i].message, lacks_header);
        }
    }
    int kept = 0, errors = 0;
    bool is_advised = false, keeps_notes = true;
    for (int i = 0; i < diagnostics->count; i++) {
        Diagnostic diagnostic = diagnostics->items[i];
        const char *name = has_macro ? unknown_name_in(arena, &diagnostic) : NULL;
        bool is_listed = name && strings_find(names, name) >= 0;
        bool is_shown = diagnostic.kind != DIAGNOSTIC_ERROR ||
                        (!(is_listed && is_advised) && ++errors <= MAX_SHOWN_ERRORS);
        if (diagnostic.kind != DIAGNOSTIC_NOTE)
            keeps_notes = is_shown || is_listed;
        if (is_listed && !is_advised)
            diagnostic.message =
                arena_printf(arena, "%s; %s", diagnostic.message, advice_on(arena, names));
        is_advised |= is_listed;
        if (is_shown && keeps_notes)
            diagnostics->items[kept++] = diagnostic;
    }
    diagnostics->count = kept;
}
