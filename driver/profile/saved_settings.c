// Settings hold one set of macros for a file and one launch for a kernel, so each gets those that
// took the most time. The first line has a digest of the rest, by which an edit is noticed.
#include "driver/profile/saved_settings.h"

#include "driver/output/output.h"
#include "frontend/digest.h"
#include "frontend/source.h"
#include "support/paths.h"
#include "support/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

static const char *first_line(Arena *arena, const char *rest) {
    return arena_printf(arena, "-- By kanalyze profile, which replaces it until it is edited: %s\n",
                        digest_of_bytes(arena, rest, strlen(rest)));
}

bool settings_may_be_saved(Arena *arena, const char *path, Diagnostics *diagnostics) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return true;
    SourceFile file;
    if (!source_read(
            &(SourceReader){arena, &(SourceRequest){.path = path}, &(SourceFiles){0}, diagnostics},
            path, &file))
        return false;
    const char *end = strchr(file.text, '\n');
    return (end && starts_with(file.text, first_line(arena, end + 1))) ||
           diagnose(diagnostics, DIAGNOSTIC_ERROR, (Location){0},
                    "won't write over %s, which --save-settings did not write, or which has been "
                    "edited since",
                    path);
}

static void write_string(Text *text, const char *string) {
    text_append_char(text, '"');
    for (const unsigned char *byte = (const unsigned char *)string; *byte; byte++)
        text_printf(text, iscntrl(*byte) ? "\\%03d" : strchr("\"\\", *byte) ? "\\%c" : "%c", *byte);
    text_append_char(text, '"');
}

static void write_key(Text *text, const char *key) {
    text_append_char(text, '[');
    write_string(text, key);
    text_append(text, "] = ");
}

static void write_values(Text *text, const char *before, NamedValues values, const char *after) {
    for (int i = 0; i < values.count; i++) {
        text_printf(text, "%s%s", i ? "," : before, i ? " " : "{ ");
        write_key(text, values.items[i].name);
        write_string(text, values.items[i].value);
        text_printf(text, "%s%s", i + 1 < values.count ? "" : " }",
                    i + 1 < values.count ? "" : after);
    }
}

static void write_list(Text *text, const char *indent, const char *key, StringList strings) {
    for (int i = 0; i < strings.count; i++) {
        text_append(text, i ? ", " : arena_printf(text->arena, "%s%s = { ", indent, key));
        write_string(text, strings.items[i]);
        text_append(text, i + 1 < strings.count ? "" : " },\n");
    }
}

static void write_sizes(Text *text, const char *key, const int64_t sizes[3]) {
    if (sizes[0])
        text_printf(text, " %s = { %" PRId64 ", %" PRId64 ", %" PRId64 " },", key, sizes[0],
                    sizes[1], sizes[2]);
}

typedef struct {
    Text text;
    const char *folder; // of the settings, absolute
    const Recording *recording;
    const RunRecorder *recorder;
} SettingsWriter;

static const char *seen_from_settings(const SettingsWriter *writer, const char *path) {
    Arena *arena = writer->text.arena;
    path = path_absolute(arena, path);
    const char *within = path_within(writer->folder, path);
    return within ? within : strcmp(path, writer->folder) == 0 ? "." : path;
}

// The kernel's file as a pattern, or "" if it is in no file under the settings' folder.
static const char *pattern_of(const SettingsWriter *writer, const RecordedKernel *kernel) {
    const char *file = kernel->kernel->location.file;
    if (!file || !source_is_plain_file(&(SourceRequest){0}, file))
        return "";
    file = seen_from_settings(writer, file);
    return *file == '/' ? "" : file;
}

static void write_build(SettingsWriter *writer, int kernel, const char *indent) {
    Text *text = &writer->text;
    Arena *arena = text->arena;
    const ProgramSource *source = recorder_source_of(writer->recorder, kernel);
    StringList words = source->request.source.build_options, options = {0}, folders = {0};
    for (int i = 0; i < words.count; i++) {
        if (starts_with(words.items[i], "-cl-"))
            ARRAY_PUSH(arena, &options, words.items[i]);
        if (starts_with(words.items[i], "-I"))
            strings_add_once(arena, &folders, seen_from_settings(writer, words.items[i] + 2));
    }
    write_values(text, arena_printf(arena, "%sdefines = ", indent), source->macros, ",\n");
    write_list(text, indent, "options", options);
    write_list(text, indent, "include_paths", folders);
}

// All that goes by one pattern. `first` is the rank of its weightiest kernel.
static void write_scope(SettingsWriter *writer, int first, const char *pattern, bool with_build,
                        const char *indent) {
    const Recording *recording = writer->recording;
    Text *text = &writer->text;
    if (with_build)
        write_build(writer, recording->ranking.items[first], indent);
    text_printf(text, "%skernels = {\n", indent);
    StringSet written = {.arena = text->arena};
    for (int i = first; i < recording->ranking.count; i++) {
        const RecordedKernel *kernel = &recording->kernels.items[recording->ranking.items[i]];
        if (!kernel->launches.count || strcmp(pattern_of(writer, kernel), pattern) != 0 ||
            !string_set_add(&written, kernel->name))
            continue;
        const Launch *launch = recorded_result(recording, *kernel->launches.items)->launch;
        text_printf(text, "%s    ", indent);
        write_key(text, kernel->name);
        text_append(text, "{");
        write_sizes(text, "global_size", launch->global);
        write_sizes(text, "local_size", launch->local);
        write_values(text, " args = ", launch->arguments, ",");
        write_values(text, " texels = ", launch->texels, ",");
        text_append(text, " },\n");
    }
    text_printf(text, "%s},\n", indent);
}

// Kernels that are in no file stand at the top, where they also serve a host program's strings.
// Their macros would hold for every file there, and so are written only if there is none.
static void write_settings(SettingsWriter *writer) {
    const Recording *recording = writer->recording;
    Text *text = &writer->text;
    text_append(text, "return {\n    gpus = ");
    write_string(text, recording->gpu->id);
    text_append(text, ",\n");
    StringSet patterns = {.arena = text->arena};
    int first_unfiled = -1, files = 0;
    for (int i = 0; i < recording->ranking.count; i++) {
        const RecordedKernel *kernel = &recording->kernels.items[recording->ranking.items[i]];
        const char *pattern = kernel->launches.count ? pattern_of(writer, kernel) : NULL;
        if (!pattern || !string_set_add(&patterns, pattern))
            continue;
        if (!*pattern) {
            first_unfiled = i;
            continue;
        }
        text_append(text, files++ ? "        " : "    files = {\n        ");
        write_key(text, pattern);
        text_append(text, "{\n");
        write_scope(writer, i, pattern, true, "            ");
        text_append(text, "        },\n");
    }
    text_append(text, files ? "    },\n" : "");
    if (first_unfiled >= 0)
        write_scope(writer, first_unfiled, "", !files, "    ");
    text_append(text, "}\n");
}

void settings_save(Arena *arena, const char *path, const Recording *recording,
                   const RunRecorder *recorder, Diagnostics *diagnostics) {
    SettingsWriter writer = {
        {.arena = arena}, path_absolute(arena, path_folder(arena, path)), recording, recorder};
    write_settings(&writer);
    Output output;
    OutputGuard guard = {.arena = arena, .renewable = path};
    if (!settings_may_be_saved(arena, path, diagnostics) ||
        !output_open(&output, &guard, path, diagnostics))
        return;
    fputs(first_line(arena, text_string(&writer.text)), output.stream);
    fputs(text_string(&writer.text), output.stream);
    output_commit(&output, diagnostics);
}
