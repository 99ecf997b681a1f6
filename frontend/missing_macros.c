// A compiler skips the rest of a declaration that has an unknown name in it. That hides other
// macros, and makes the variables that it declares seem missing. So each name is given a value by
// guess, and the file is compiled again until no more turn up.
#include "frontend/missing_macros.h"

#include "support/string_list.h"
#include "support/text.h"

#include <string.h>

enum { MAX_ROUNDS = 8, MAX_NAMES = 200 };

// The likelier kinds come first.
typedef enum { NAME_TYPE, NAME_CAPITALS, NAME_UNDERSCORED, NAME_OTHER, NAME_KINDS } NameKind;

typedef struct {
    StringList by_kind[NAME_KINDS];
    bool has_macro;
} UnknownNames;

// As Clang, glslang and our HLSL compiler word it. NULL also for a name of the language's runtime.
static const char *unknown_name_in(Arena *arena, const Diagnostic *diagnostic) {
    const char *message = diagnostic->message, *quote = strchr(message, '\'');
    if (diagnostic->kind != DIAGNOSTIC_ERROR || !quote ||
        !(strstr(message, "undeclared identifier") || strstr(message, "unknown type name")))
        return NULL;
    const char *name = arena_strndup(arena, quote + 1, strcspn(quote + 1, "'"));
    return starts_with(name, "__") || starts_with(name, "hip") || starts_with(name, "cuda") ? NULL
                                                                                            : name;
}

static NameKind kind_by_spelling(const char *name) {
    return !name[strspn(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")] ? NAME_CAPITALS
           : strchr(name, '_')                                          ? NAME_UNDERSCORED
                                                                        : NAME_OTHER;
}

static void gather_from(Arena *arena, const Diagnostics *diagnostics, UnknownNames *found) {
    NameKind last_macro = NAME_UNDERSCORED;
    for (int i = 0; i < diagnostics->count; i++)
        if (strstr(diagnostics->items[i].message, MISSING_HEADER_NOTE))
            last_macro = NAME_CAPITALS;
    for (int i = 0; i < diagnostics->count; i++) {
        const char *message = diagnostics->items[i].message;
        const char *name = unknown_name_in(arena, &diagnostics->items[i]);
        if (!name)
            continue;
        // A name that is much like a known one is more likely a slip.
        found->has_macro |=
            kind_by_spelling(name) <= last_macro && !strstr(message, "did you mean");
        StringList *names =
            &found->by_kind[strstr(message, "unknown type name") ? NAME_TYPE
                                                                 : kind_by_spelling(name)];
        if (names->count < MAX_NAMES)
            strings_add_once(arena, names, name);
    }
}

static UnknownNames gather(Arena *arena, const Diagnostics *diagnostics, const Module *module) {
    UnknownNames found = {0};
    gather_from(arena, diagnostics, &found);
    for (int i = 0; i < module->kernels.count; i++)
        gather_from(arena, &module->kernels.items[i].diagnostics, &found);
    return found;
}

// Defines the names of the likeliest kind that has new ones. False if none has.
static bool guess_values(Arena *arena, const UnknownNames *found, StringList *missing,
                         StringList *options) {
    int known = missing->count;
    for (NameKind kind = 0; kind < NAME_KINDS && missing->count == known; kind++)
        for (int i = 0; i < found->by_kind[kind].count; i++) {
            const char *name = found->by_kind[kind].items[i];
            strings_add_once(arena, missing, name);
            strings_add_once(arena, options,
                             arena_printf(arena, "-D%s=%s", name, kind == NAME_TYPE ? "int" : "1"));
        }
    return missing->count > known;
}

static StringList find_all(const SourceReader *reader, const Target *target, UnknownNames found,
                           CompileFunction *compile) {
    Arena *arena = reader->arena;
    SourceRequest request = *reader->request;
    request.build_options.capacity = request.build_options.count; // so that adding to it copies it
    StringList missing = {0};
    for (int round = 0; guess_values(arena, &found, &missing, &request.build_options); round++) {
        if (round >= MAX_ROUNDS)
            continue;
        Module module = {.arena = arena};
        Diagnostics diagnostics = {.arena = arena};
        compile(&(SourceReader){arena, &request, &module.sources, &diagnostics}, target, &module);
        module_dispose(&module);
        found = gather(arena, &diagnostics, &module);
    }
    return missing;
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

// The errors after the first such one may all be its consequences.
static void advise(Diagnostics *diagnostics, StringList missing) {
    int kept = 0;
    bool is_advised = false;
    for (int i = 0; i < diagnostics->count; i++) {
        Diagnostic diagnostic = diagnostics->items[i];
        if (is_advised && !strstr(diagnostic.message, MISSING_HEADER_NOTE))
            continue;
        const char *name = unknown_name_in(diagnostics->arena, &diagnostic);
        if (name && strings_find(missing, name) >= 0) {
            diagnostic.message = arena_printf(diagnostics->arena, "%s; %s", diagnostic.message,
                                              advice_on(diagnostics->arena, missing));
            is_advised = true;
        }
        diagnostics->items[kept++] = diagnostic;
    }
    diagnostics->count = kept;
}

void report_missing_macros(const SourceReader *reader, const Target *target, Module *module,
                           CompileFunction *compile) {
    UnknownNames found = gather(reader->arena, reader->diagnostics, module);
    if (!found.has_macro)
        return;
    StringList missing = find_all(reader, target, found, compile);
    advise(reader->diagnostics, missing);
    for (int i = 0; i < module->kernels.count; i++)
        advise(&module->kernels.items[i].diagnostics, missing);
}
