#include "frontend/shader/stages.h"

#include "frontend/source.h"
#include "support/nearest.h"
#include "support/paths.h"
#include "support/string_list.h"

#include <dirent.h>
#include <string.h>

enum { MAX_NEIGHBOURS_READ = 2000, MAX_NAMES_LISTED = 12 };

static const char *const stage_names[] = {
    [STAGE_COMPUTE] = "compute", [STAGE_PIXEL] = "pixel", [STAGE_VERTEX] = "vertex"};

void stages_read_path(const char *path, EntryPoint *entry) {
    static const struct {
        const char *extension;
        Stage stage;
        const char *other_stage;
    } extensions[] = {{"comp", STAGE_COMPUTE, NULL},   {"cs", STAGE_COMPUTE, NULL},
                      {"csh", STAGE_COMPUTE, NULL},    {"frag", STAGE_PIXEL, NULL},
                      {"fs", STAGE_PIXEL, NULL},       {"fsh", STAGE_PIXEL, NULL},
                      {"ps", STAGE_PIXEL, NULL},       {"psh", STAGE_PIXEL, NULL},
                      {"vert", STAGE_VERTEX, NULL},    {"vs", STAGE_VERTEX, NULL},
                      {"vsh", STAGE_VERTEX, NULL},     {"geom", STAGE_UNKNOWN, "geometry"},
                      {"tesc", STAGE_UNKNOWN, "hull"}, {"tese", STAGE_UNKNOWN, "domain"},
                      {"mesh", STAGE_UNKNOWN, "mesh"}, {"task", STAGE_UNKNOWN, "task"},
                      {"rgen", STAGE_UNKNOWN, "ray"},  {"rchit", STAGE_UNKNOWN, "ray"},
                      {"rahit", STAGE_UNKNOWN, "ray"}, {"rmiss", STAGE_UNKNOWN, "ray"},
                      {"rint", STAGE_UNKNOWN, "ray"},  {"rcall", STAGE_UNKNOWN, "ray"}};
    for (const char *dot = strchr(path_name(path), '.'); dot; dot = strchr(dot + 1, '.')) {
        size_t length = strcspn(dot + 1, ".");
        for (int i = 0; i < COUNT_OF(extensions); i++)
            if (strlen(extensions[i].extension) == length &&
                strncasecmp(dot + 1, extensions[i].extension, length) == 0) {
                entry->stage = extensions[i].stage;
                entry->other_stage = extensions[i].other_stage;
            }
    }
}

static bool includes(const char *text, const char *name) {
    for (const char *at = text; (at = strcasestr(at, name)); at++) {
        const char *line = at;
        while (line > text && line[-1] != '\n')
            line--;
        char after = at[strlen(name)];
        if (at > line && strchr("\"</\\", at[-1]) && (after == '"' || after == '>') &&
            memmem(line, (size_t)(at - line), "include", strlen("include")))
            return true;
    }
    return false;
}

static bool is_includer(const SourceRequest *request, const char *path) {
    Language language = source_language_of_path(path);
    if (language != LANGUAGE_HLSL && language != LANGUAGE_GLSL)
        return false;
    Arena *arena = arena_create();
    SourceFiles unlisted = {0};
    Diagnostics ignored = {.arena = arena};
    SourceFile file;
    bool found = source_read(&(SourceReader){arena, request, &unlisted, &ignored}, path, &file) &&
                 includes(file.text, path_name(request->path));
    arena_destroy(arena);
    return found;
}

// The shaders in the same folder that include the request's file.
static StringList find_includers(Arena *arena, const SourceRequest *request) {
    const char *folder = path_folder(arena, request->path);
    StringList paths = {0}, includers = {0};
    DIR *directory = opendir(folder);
    if (!directory)
        return includers;
    for (const struct dirent *item; (item = readdir(directory));)
        if (item->d_type != DT_FIFO)
            ARRAY_PUSH(arena, &paths, path_join(arena, folder, item->d_name));
    closedir(directory);
    strings_sort(paths);
    for (int i = 0; i < paths.count && i < MAX_NEIGHBOURS_READ; i++)
        if (is_includer(request, paths.items[i]))
            ARRAY_PUSH(arena, &includers, paths.items[i]);
    return includers;
}

static const char *listed(Arena *arena, StringList names) {
    int left_out = names.count - MAX_NAMES_LISTED;
    if (left_out <= 0)
        return strings_join(arena, names, ", ");
    names.count = MAX_NAMES_LISTED;
    return arena_printf(arena, "%s and %d more", strings_join(arena, names, ", "), left_out);
}

static void report_no_entry(Arena *arena, const SourceRequest *request, Diagnostics *diagnostics) {
    StringList includers = find_includers(arena, request);
    Location file = {.file = request->path};
    if (includers.count)
        diagnose(diagnostics, DIAGNOSTIC_ERROR, file,
                 "this file has no entry point; analyse a file that includes it: %s",
                 listed(arena, includers));
    else
        diagnose(diagnostics, DIAGNOSTIC_ERROR, file,
                 "this file has no entry point: a main(), or in HLSL a function with semantics or "
                 "[numthreads]");
}

static const char *described(Arena *arena, const EntryPoint *entry) {
    const char *stage = entry->other_stage ? entry->other_stage : stage_names[entry->stage];
    const char *name = entry->variant ? entry->variant : entry->name;
    return stage ? arena_printf(arena, "%s (%s)", name, stage) : name;
}

static bool is_named(const EntryPoint *entry, const SourceRequest *request) {
    if (!request->kernel)
        return !entry->only_by_name;
    return strcmp(entry->name, request->kernel) == 0 ||
           string_equal(entry->variant, request->kernel);
}

// Returns whether the file is sound, and only lacks what was asked for.
static bool explain_none(Arena *arena, const EntryPoints *found, const SourceRequest *request,
                         Diagnostics *diagnostics) {
    StringList names = {0}, candidates = {0}, unclear = {0};
    const EntryPoint *named = NULL;
    for (int i = 0; i < found->count; i++) {
        const EntryPoint *entry = &found->items[i];
        if (!entry->only_by_name) {
            ARRAY_PUSH(arena, &names, entry->name);
            ARRAY_PUSH(arena, &candidates, described(arena, entry));
        }
        if (is_named(entry, request) && !named)
            named = entry;
        if (is_named(entry, request) && !entry->stage && !entry->other_stage)
            ARRAY_PUSH(arena, &unclear, entry->name);
    }
    Location file = {.file = request->path};
    if (named && unclear.count)
        return diagnose(diagnostics, DIAGNOSTIC_ERROR, named->location,
                        "can't tell the stage of %s; give %s--stage compute, pixel or vertex",
                        listed(arena, unclear), unclear.count > 1 ? "-k and " : "");
    if (!named && !candidates.count)
        report_no_entry(arena, request, diagnostics);
    else if (!named)
        diagnose(diagnostics, DIAGNOSTIC_ERROR, file,
                 "no entry point named '%s'; this file has %s%s", request->kernel,
                 listed(arena, candidates), nearest_hint(arena, request->kernel, names));
    else if (request->stage)
        diagnose(diagnostics, DIAGNOSTIC_ERROR, file, "no %s entry point; this file has %s",
                 stage_names[request->stage], listed(arena, candidates));
    else
        diagnose(diagnostics, DIAGNOSTIC_ERROR, named->location,
                 "'%s' is a %s shader; only compute, pixel and vertex shaders are analysed",
                 named->name, named->other_stage);
    return true;
}

static void note_left_out(const EntryPoint *entry, Diagnostics *diagnostics) {
    if (entry->other_stage)
        diagnose(diagnostics, DIAGNOSTIC_NOTE, entry->location, "the %s shader '%s' is left out",
                 entry->other_stage, entry->name);
    else
        diagnose(diagnostics, DIAGNOSTIC_NOTE, entry->location,
                 "'%s' is left out, as its stage is unclear; give -k and --stage", entry->name);
}

bool stages_select(EntryPoints *found, const SourceRequest *request, Module *module,
                   Diagnostics *diagnostics) {
    bool any = false;
    for (int i = 0; i < found->count; i++) {
        EntryPoint *entry = &found->items[i];
        if (request->stage && !entry->other_stage && (!entry->stage || entry->stage_is_guess))
            entry->stage = request->stage;
        entry->is_selected = is_named(entry, request) && entry->stage &&
                             (!request->stage || entry->stage == request->stage);
        any |= entry->is_selected;
    }
    if (!any) {
        Arena *scratch = arena_create();
        module->lacks_kernel = explain_none(scratch, found, request, diagnostics);
        arena_destroy(scratch);
        return false;
    }
    for (int i = 0; i < found->count && !request->stage; i++)
        if (is_named(&found->items[i], request) && !found->items[i].is_selected)
            note_left_out(&found->items[i], diagnostics);
    return true;
}
