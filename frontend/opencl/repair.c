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

static bool blank_out_qualifier(Arena *arena, SourceFile *file, const Objection *objection) {
    size_t start = objection->start, length = strspn(file->text + start, "_readonlywit");
    return length > 0 &&
           splice(arena, file, start, start + length, arena_printf(arena, "%*s", (int)length, ""));
}

// Replaces a word in the declaration of the name that was objected to.
static bool redeclare(Arena *arena, SourceFile *file, const Objection *objection, const char *word,
                      const char *replacement) {
    for (size_t end = objection->start; end > 0 && !strchr(";,({}\n", file->text[end - 1]); end--) {
        size_t at = end - 1;
        if (starts_with(file->text + at, word) &&
            isspace((unsigned char)file->text[at + strlen(word)]))
            return splice(arena, file, at, at + strlen(word), replacement);
    }
    return false;
}

static bool make_constant(Arena *arena, SourceFile *file, const Objection *objection) {
    return redeclare(arena, file, objection, "const", "constant");
}

static bool spell_out_size_type(Arena *arena, SourceFile *file, const Objection *objection) {
    return redeclare(arena, file, objection, "size_t", "__SIZE_TYPE__");
}

static bool cast_scalar(Arena *arena, SourceFile *file, const Objection *objection) {
    return splice(arena, file, objection->start, objection->end,
                  arena_printf(arena, "((%s)(%.*s))", objection->element_type,
                               (int)(objection->end - objection->start),
                               file->text + objection->start));
}

static const struct {
    bool (*apply)(Arena *arena, SourceFile *file, const Objection *objection);
    const char *warning;
} repairs[] = {
    [OBJECTION_ACCESS_QUALIFIER] = {blank_out_qualifier,
                                    "an access qualifier belongs only on an image; it is ignored, "
                                    "as by AMD's compiler"},
    [OBJECTION_UNPLACED_CONSTANT] = {make_constant,
                                     "a variable outside functions must be __constant; 'const' is "
                                     "taken to mean that, as by AMD's compiler"},
    [OBJECTION_SIZE_ARGUMENT] = {spell_out_size_type,
                                 "a kernel's argument can't be a size_t; it is taken as an integer "
                                 "of that width, as by AMD's compiler"},
    [OBJECTION_WIDE_SCALAR] = {cast_scalar,
                               "this scalar's type outranks that of the vector's elements; it is "
                               "converted, as by AMD's compiler"},
};

static int later_first(const void *a, const void *b) {
    const Objection *first = a, *second = b;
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
    Objection *objections = failed->objections.items;
    if (!objections)
        return false;
    // Working backwards, a repair leaves the offsets of those to come as they are.
    qsort(objections, failed->objections.count, sizeof *objections, later_first);
    const Objection *earliest[COUNT_OF(repairs)] = {0}, *last = NULL;
    for (int i = 0; i < failed->objections.count; i++) {
        const Objection *objection = &objections[i];
        bool overlaps =
            last && strcmp(last->path, objection->path) == 0 && objection->end >= last->start;
        if ((int)objection->kind >= COUNT_OF(repairs) || overlaps)
            continue;
        SourceFile *file = stand_in_for(failed->reader, stand_ins, objection->path);
        if (file && repairs[objection->kind].apply(failed->reader->arena, file, objection))
            last = earliest[objection->kind] = objection;
    }
    for (int kind = 0; kind < COUNT_OF(repairs); kind++)
        if (earliest[kind])
            warn_once(warnings, earliest[kind]->location, repairs[kind].warning);
    return last != NULL;
}
