#include "frontend/opencl/repair.h"

#include "support/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static SourceFile *stand_in_for(const SourceReader *reader, SourceFiles *stand_ins,
                                const char *path) {
    for (int i = 0; i < stand_ins->count; i++)
        if (strcmp(stand_ins->items[i].path, path) == 0)
            return &stand_ins->items[i];
    for (int i = 0; i < reader->files->count; i++)
        if (strcmp(reader->files->items[i].path, path) == 0) {
            ARRAY_PUSH(reader->arena, stand_ins, reader->files->items[i]);
            return &ARRAY_LAST(stand_ins);
        }
    return NULL;
}

static bool splice(Arena *arena, SourceFile *file, size_t start, size_t end, const char *text) {
    file->text = arena_printf(arena, "%.*s%s%s", (int)start, file->text, text, file->text + end);
    file->length = strlen(file->text);
    return true;
}

static bool blank_out_qualifier(Arena *arena, SourceFile *file, const DialectError *error) {
    size_t start = error->start, length = strspn(file->text + start, "_readonlywit");
    return length > 0 &&
           splice(arena, file, start, start + length, arena_printf(arena, "%*s", (int)length, ""));
}

// Replaces a word in the declaration of the name that the error is about.
static bool redeclare(Arena *arena, SourceFile *file, const DialectError *error, const char *word,
                      const char *replacement) {
    for (size_t end = error->start; end > 0 && !strchr(";,({}\n", file->text[end - 1]); end--) {
        size_t at = end - 1;
        if (starts_with(file->text + at, word) &&
            isspace((unsigned char)file->text[at + strlen(word)]))
            return splice(arena, file, at, at + strlen(word), replacement);
    }
    return false;
}

static bool make_constant(Arena *arena, SourceFile *file, const DialectError *error) {
    return redeclare(arena, file, error, "const", "constant");
}

static bool spell_out_size_type(Arena *arena, SourceFile *file, const DialectError *error) {
    return redeclare(arena, file, error, "size_t", "__SIZE_TYPE__");
}

static bool cast_scalar(Arena *arena, SourceFile *file, const DialectError *error) {
    return splice(arena, file, error->start, error->end,
                  arena_printf(arena, "((%s)(%.*s))", error->element_type,
                               (int)(error->end - error->start), file->text + error->start));
}

static const struct {
    bool (*apply)(Arena *arena, SourceFile *file, const DialectError *error);
    const char *warning;
} repairs[] = {
    [DIALECT_ERROR_ACCESS_QUALIFIER] =
        {blank_out_qualifier, "an access qualifier belongs only on an image; it is ignored, "
                              "as by AMD's compiler"},
    [DIALECT_ERROR_UNPLACED_CONSTANT] =
        {make_constant, "a variable outside functions must be __constant; 'const' is "
                        "taken to mean that, as by AMD's compiler"},
    [DIALECT_ERROR_SIZE_ARGUMENT] =
        {spell_out_size_type, "a kernel's argument can't be a size_t; it is taken as an integer "
                              "of that width, as by AMD's compiler"},
    [DIALECT_ERROR_WIDE_SCALAR] =
        {cast_scalar, "this scalar's type outranks that of the vector's elements; it is "
                      "converted, as by AMD's compiler"},
};

static int later_first(const void *a, const void *b) {
    const DialectError *first = a, *second = b;
    int by_file = strcmp(first->path, second->path);
    return by_file ? by_file : (first->start < second->start) - (first->start > second->start);
}

static void warn_once(Diagnostics *warnings, Location location, const char *message) {
    for (int i = 0; i < warnings->count; i++)
        if (strcmp(warnings->items[i].message, message) == 0)
            return;
    diagnose(warnings, DIAGNOSTIC_WARNING, location, "%s", message);
}

bool repair_sources(ClangJob *failed, SourceFiles *stand_ins, Diagnostics *warnings) {
    DialectError *dialect_errors = failed->dialect_errors.items;
    if (!dialect_errors)
        return false;
    // Working backwards, a repair leaves the offsets of those to come as they are.
    qsort(dialect_errors, failed->dialect_errors.count, sizeof *dialect_errors, later_first);
    const DialectError *earliest[COUNT_OF(repairs)] = {0}, *last = NULL;
    for (int i = 0; i < failed->dialect_errors.count; i++) {
        const DialectError *error = &dialect_errors[i];
        bool overlaps = last && strcmp(last->path, error->path) == 0 && error->end >= last->start;
        if ((int)error->kind >= COUNT_OF(repairs) || overlaps)
            continue;
        SourceFile *file = stand_in_for(failed->reader, stand_ins, error->path);
        if (file && repairs[error->kind].apply(failed->reader->arena, file, error))
            last = earliest[error->kind] = error;
    }
    for (int kind = 0; kind < COUNT_OF(repairs); kind++)
        if (earliest[kind])
            warn_once(warnings, earliest[kind]->location, repairs[kind].warning);
    return last != NULL;
}
