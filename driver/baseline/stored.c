#include "driver/baseline/stored.h"

#include "driver/requests/inputs.h"
#include "frontend/encoding.h"
#include "report/json_report.h"

#include <string.h>
#include <strings.h>

enum { MAX_REPORT_MIB = 1024, SNIFFED_BYTES = 4096 };

bool looks_like_json(const char *bytes, size_t length) {
    // Spaces, the bytes of the byte order marks, and the zeros of UTF-16.
    static const char SKIPPED[] = " \t\r\n\xef\xbb\xbf\xfe\xff";
    for (size_t i = 0; i < length && i < SNIFFED_BYTES; i++)
        if (!memchr(SKIPPED, bytes[i], sizeof SKIPPED))
            return bytes[i] == '{';
    return false;
}

static json_t *parse_json(const SourceFile *file, Diagnostics *diagnostics) {
    Text text = {.arena = arena_create()};
    json_error_t error = {.text = "it is not text"};
    json_t *root =
        decode_text(file->text, file->length, &text)
            ? json_loadb(text_string(&text), text.length, JSON_DECODE_INT_AS_REAL, &error)
            : NULL;
    arena_destroy(text.arena);
    if (!root)
        diagnose(diagnostics, DIAGNOSTIC_ERROR,
                 (Location){file->path, error.line > 0 ? error.line : 0,
                            error.column > 0 ? error.column : 0},
                 "this is not a JSON report: %s", error.text);
    return root;
}

static bool is_report(const json_t *root) {
    return json_is_number(json_object_get(root, "schema")) &&
           json_is_array(json_object_get(root, "results"));
}

static bool add_results(StoredReports *stored, const char *path, const json_t *root,
                        Diagnostics *diagnostics) {
    Location location = {.file = path};
    if (!is_report(root))
        return diagnose(diagnostics, DIAGNOSTIC_ERROR, location,
                        "this is not one of kanalyze's reports, which have 'schema' and 'results'");
    double schema = json_number_value(json_object_get(root, "schema"));
    if (schema < 1 || schema > REPORT_SCHEMA)
        return diagnose(diagnostics, DIAGNOSTIC_ERROR, location,
                        "this report has schema %g, and this kanalyze reads schema %d", schema,
                        REPORT_SCHEMA);
    const json_t *results = json_object_get(root, "results");
    for (size_t i = 0; i < json_array_size(results); i++) {
        Summary summary;
        if (!summary_from_json(stored->arena, json_array_get(results, i), &summary))
            return diagnose(diagnostics, DIAGNOSTIC_ERROR, location,
                            "result %zu is damaged: it needs a file, a kernel, a GPU, and figures "
                            "that are numbers",
                            i + 1);
        ARRAY_PUSH(stored->arena, &stored->results, summary);
    }
    ARRAY_PUSH(stored->arena, &stored->files, arena_strdup(stored->arena, path));
    return true;
}

static bool parse_report(StoredReports *stored, const SourceFile *file, bool may_be_other_json,
                         Diagnostics *diagnostics) {
    json_t *root = parse_json(file, diagnostics);
    bool sound = root && ((may_be_other_json && !is_report(root)) ||
                          add_results(stored, file->path, root, diagnostics));
    json_decref(root);
    return sound;
}

bool stored_parse(StoredReports *stored, const SourceFile *file, Diagnostics *diagnostics) {
    return parse_report(stored, file, false, diagnostics);
}

static bool load_file(StoredReports *stored, const char *path, bool may_be_other_json,
                      Diagnostics *diagnostics) {
    Arena *scratch = arena_create();
    SourceFile file;
    bool sound = input_read(scratch, path, MAX_REPORT_MIB, &file, diagnostics) &&
                 parse_report(stored, &file, may_be_other_json, diagnostics);
    arena_destroy(scratch);
    return sound;
}

static bool has_json_extension(const char *path, const void *context) {
    (void)context;
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, ".json") == 0;
}

bool stored_load(StoredReports *stored, const char *path, Diagnostics *diagnostics) {
    if (!is_folder(path))
        return load_file(stored, path, false, diagnostics);
    StringList files = folder_files(stored->arena, path, has_json_extension, NULL, diagnostics);
    bool sound = true;
    for (int i = 0; i < files.count; i++)
        sound &= load_file(stored, files.items[i], true, diagnostics);
    return sound;
}
