// OpenCL is given text, and no file's name. So that findings and settings can point at the user's
// file, it is looked for near the program. A source that is none is called "<source 1>".
#include "driver/profile/sources.h"

#include "driver/requests/inputs.h"
#include "driver/requests/requests.h"
#include "frontend/build_options.h"
#include "frontend/digest.h"
#include "frontend/source.h"
#include "layer/protocol.h"
#include "support/paths.h"
#include "support/text.h"

#include <ctype.h>
#include <glob.h>
#include <string.h>

enum { MAX_CANDIDATE_FILES = 2000, MAX_CANDIDATE_MIB = 2 };

static void search_folder(SourceFinder *finder, const char *folder) {
    Arena *arena = finder->arena;
    if (!string_set_add(&finder->searched, path_absolute(arena, folder)))
        return;
    Text pattern = {.arena = arena};
    for (; *folder; folder++)
        text_printf(&pattern, "%s%c", isalnum((unsigned char)*folder) || *folder == '/' ? "" : "\\",
                    *folder);
    text_append(&pattern, "/{,*/,*/*/}*.{cl,ocl,clc,opencl,clcpp}");
    glob_t found = {0};
    glob(text_string(&pattern), GLOB_BRACE, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc && finder->files.count < MAX_CANDIDATE_FILES; i++) {
        const char *path = path_short(arena, found.gl_pathv[i]);
        SourceFile file;
        if (source_is_plain_file(&(SourceRequest){0}, path) &&
            input_read(arena, path, MAX_CANDIDATE_MIB, &file, &(Diagnostics){.arena = arena}) &&
            strcasestr(file.text, "kernel"))
            ARRAY_PUSH(arena, &finder->files, file);
    }
    globfree(&found);
}

// The longest file whose text stands in the source, from the start of a line. `start` gets where.
static const SourceFile *file_within(SourceFinder *finder, const char *source, StringList folders,
                                     const char **start) {
    for (int i = 0; i < folders.count; i++)
        search_folder(finder, folders.items[i]);
    StringList words = finder->options->inputs;
    for (int i = 0; i < words.count; i++)
        if (source_is_plain_file(&(SourceRequest){0}, words.items[i]))
            search_folder(finder, path_folder(finder->arena, words.items[i]));
    const SourceFile *longest = NULL;
    for (int i = 0; i < finder->files.count; i++) {
        const SourceFile *file = &finder->files.items[i];
        const char *found = strstr(source, file->text);
        if (found && (found == source || found[-1] == '\n') &&
            (!longest || file->length > longest->length)) {
            longest = file;
            *start = found;
        }
    }
    return longest;
}

static bool is_blank(const char *text) {
    return !text[strspn(text, " \t\r\n")];
}

// The definitions without parameters that the text opens with.
static void add_opening_macros(Arena *arena, const char *text, NamedValues *macros) {
    for (;; text += strcspn(text, "\n")) {
        text += strspn(text, " \t\r\n");
        const char *line = arena_strndup(arena, text, strcspn(text, "\r\n"));
        int start = 0, end = 0;
        sscanf(line, "# define %n%*[A-Za-z0-9_]%n", &start, &end);
        if (!end)
            return;
        if (!line[end] || isspace((unsigned char)line[end]))
            ARRAY_PUSH(arena, macros,
                       (NamedValue){arena_strndup(arena, line + start, end - start),
                                    line + end + strspn(line + end, " \t")});
    }
}

// A file within a longer source is included from it, so that its lines keep their name.
static SourceFile name_source(SourceFinder *finder, const char *source, StringList folders,
                              NamedValues *macros) {
    Arena *arena = finder->arena;
    const char *start = NULL;
    const SourceFile *file = file_within(finder, source, folders, &start);
    if (file) {
        const char *before = arena_strndup(arena, source, (size_t)(start - source));
        const char *after = start + strlen(file->text);
        if (!*before && is_blank(after))
            return *file;
        source = arena_printf(arena, "%s#include \"%s\"\n%s", before, file->path, after);
    }
    add_opening_macros(arena, source, macros);
    int number = string_set_index(&finder->unnamed, digest_of_bytes(arena, source, strlen(source)));
    return (SourceFile){arena_printf(arena, "<source %d>", number + 1), source, strlen(source)};
}

// Double quotes keep a word together, as in clBuildProgram's options.
static StringList split_words(Arena *arena, const char *text) {
    StringList words = {0};
    while (*(text += strspn(text, " \t\r\n"))) {
        Text word = {.arena = arena};
        for (bool is_quoted = false; *text && (is_quoted || !isspace((unsigned char)*text));
             text++) {
            if (*text == '"')
                is_quoted = !is_quoted;
            else
                text_append_char(&word, starts_with(text, "\\\"") ? *++text : *text);
        }
        ARRAY_PUSH(arena, &words, text_string(&word));
    }
    return words;
}

static void add_folder(Arena *arena, SourceRequest *request, StringList *words,
                       const char *folder) {
    folder = path_short(arena, folder);
    ARRAY_PUSH(arena, words, arena_printf(arena, "-I%s", folder));
    ARRAY_PUSH(arena, &request->named_folders, folder);
}

// The program's options as the front end takes them, with folders as seen from here.
static StringList build_words(Arena *arena, SourceRequest *request, const char *options,
                              const char *folder, Diagnostics *diagnostics) {
    StringList given = split_words(arena, options), words = {0};
    for (int i = 0; i < given.count; i++) {
        const char *word = given.items[i];
        if (strlen(word) == 2 && strchr("DUIx", word[1]) && i + 1 < given.count)
            word = arena_printf(arena, "%s%s", word, given.items[++i]);
        if (strcmp(word, "-xclc++") == 0)
            word = "-cl-std=CLC++";
        if (starts_with(word, "-I"))
            add_folder(arena, request, &words, path_join(arena, folder, word + 2));
        else if (!build_options_parse(arena, (StringList){&word, 1, 1}, &(BuildOptions){0},
                                      &(Diagnostics){.arena = arena}))
            diagnose(diagnostics, DIAGNOSTIC_NOTE, (Location){0},
                     "the program's build option '%s' is unknown, and is left out", word);
        else if (strcmp(word, "-Werror") != 0)
            ARRAY_PUSH(arena, &words, word);
    }
    add_folder(arena, request, &words, folder);
    return words;
}

// The project's rules and budgets hold. Its macros and launches don't, as the program has its own.
static const Rules *rules_of(SourceFinder *finder, const char *path, Diagnostics *diagnostics) {
    Request plain = request_from_options(finder->options, path);
    RequestList expanded = {0};
    project_expand(finder->arena, &finder->projects, finder->options, &plain, &expanded,
                   diagnostics);
    return expanded.count ? expanded.items->rules : NULL;
}

typedef struct {
    const char *source, *options, *folder, *header_name;
} RecipePart;

ProgramSource source_of_recipe(SourceFinder *finder, const char *recipe, size_t size,
                               Diagnostics *diagnostics) {
    Arena *arena = finder->arena;
    ProgramSource program = {.request = request_from_options(finder->options, NULL)};
    SourceRequest *request = &program.request.source;
    ARRAY(RecipePart) parts = {0};
    for (const char *record = recipe + sizeof RECIPE_MAGIC; record < recipe + size;
         record += strlen(record) + 1) {
        const char *text = *record ? record + 1 : "";
        if (*record == RECIPE_SOURCE || !parts.count)
            ARRAY_PUSH(arena, &parts, (RecipePart){text, "", ".", ""});
        RecipePart *part = &ARRAY_LAST(&parts);
        if (*record == RECIPE_OPTIONS)
            part->options = text;
        else if (*record == RECIPE_FOLDER)
            part->folder = text;
        else if (*record == RECIPE_HEADER_NAME)
            part->header_name = path_join(arena, ".", text);
        else if (*record == RECIPE_HEADER_TEXT)
            ARRAY_PUSH(arena, &request->overlays,
                       (SourceFile){part->header_name, text, strlen(text)});
    }
    // The first unit with a kernel in it gives the program its name.
    for (int i = 0; i < parts.count; i++) {
        const RecipePart *part = &parts.items[i];
        StringList words = build_words(arena, request, part->options, part->folder, diagnostics);
        SourceFile file =
            name_source(finder, part->source, request->named_folders, &program.macros);
        ARRAY_PUSH(arena, &request->overlays, file);
        if (request->path || (i + 1 < parts.count && !strstr(part->source, "kernel"))) {
            ARRAY_PUSH(arena, &request->linked, (LinkedSource){file.path, words});
        } else {
            request->path = file.path;
            request->build_options = words;
        }
    }
    NamedValues defines = defines_of(arena, request->build_options);
    for (int i = 0; i < defines.count; i++)
        if (!named_value(program.macros, defines.items[i].name))
            ARRAY_PUSH(arena, &program.macros, defines.items[i]);
    request->language = LANGUAGE_OPENCL;
    program.request.rules = rules_of(finder, request->path, diagnostics);
    return program;
}
