#include "driver/lsp/digest.h"

#include "driver/lsp/hover.h"
#include "report/figures.h"
#include "report/findings.h"
#include "results/json.h"
#include "results/source_lines.h"
#include "support/paths.h"
#include "support/string_list.h"

#include <string.h>

typedef struct {
    Arena *arena;
    json_t *digest;
    const char *path; // the document's
    SourceLines sources;
} Digester;

json_t *digest_create(void) {
    return json_pack("{s{} s{} s{} s{} s{} s{} sb}", "diagnostics", "lenses", "hovers", "sources",
                     "targets", "seen", "failed", false);
}

// A path need not be UTF-8, and a key must be, so the key is the path as a URI.
json_t *digest_get(const json_t *digest, const char *part, const char *path) {
    Arena *arena = arena_create();
    json_t *value = json_object_get(json_object_get(digest, part), path_to_uri(arena, path));
    arena_destroy(arena);
    return value;
}

// Takes over `empty`, which is used if there is nothing yet.
static json_t *entry_for(Digester *digester, const char *part, const char *file, json_t *empty) {
    json_t *entries = json_object_get(digester->digest, part);
    const char *uri = path_to_uri(digester->arena, path_absolute(digester->arena, file));
    if (json_object_get(entries, uri))
        json_decref(empty);
    else
        json_object_set_new(entries, uri, empty);
    return json_object_get(entries, uri);
}

static json_t *range_of(Digester *digester, Location location) {
    location.line = location.line > 0 ? location.line : 1;
    Span span = source_span_at(&digester->sources, location);
    return json_pack("{s{si si} s{si si}}", "start", "line", location.line - 1, "character",
                     span.start, "end", "line", location.line - 1, "character", span.end);
}

static void add_diagnostic(Digester *digester, Location location, Severity severity,
                           const char *rule, const char *text) {
    static const int SEVERITIES[] = {
        [SEVERITY_ERROR] = 1, [SEVERITY_WARNING] = 2, [SEVERITY_NOTE] = 3};
    json_array_append_new(entry_for(digester, "diagnostics", location.file, json_array()),
                          json_pack("{so si ss so* so}", "range", range_of(digester, location),
                                    "severity", SEVERITIES[severity], "source", "kanalyze", "code",
                                    rule ? json_from_text(rule) : NULL, "message",
                                    json_from_text(text)));
}

// The document's #include of a file, or else its first line.
static Location include_of(Digester *digester, const char *file) {
    Lines lines = source_lines_of(&digester->sources, digester->path);
    for (int i = 0; i < lines.count; i++) {
        const char *line =
            arena_strndup(digester->arena, lines.items[i].text, (size_t)lines.items[i].length);
        if (strchr(line, '#') && strstr(line, "include") && strcasestr(line, path_name(file)))
            return (Location){digester->path, i + 1, 0};
    }
    return (Location){digester->path, 1, 0};
}

static void add_message(Digester *digester, const Analysis *analysis, const Message *message) {
    Arena *arena = digester->arena;
    Severity severity = message_severity(analysis, message);
    Location location = message->diagnostic.location;
    const char *text = message_sentence(arena, analysis, message);
    // A name such as <command line> is no file that an editor could show.
    if (!location.file || *location.file == '<')
        location = (Location){.file = digester->path};
    add_diagnostic(digester, location, severity, NULL, text);
    if (severity != SEVERITY_ERROR)
        return;
    json_object_set_new(digester->digest, "failed", json_true());
    if (!string_equal(path_absolute(arena, location.file), digester->path))
        add_diagnostic(digester, include_of(digester, location.file), severity, NULL,
                       arena_printf(arena, "in %s: %s", figure_location(arena, location), text));
}

static void add_hovers(Digester *digester, const Result *result) {
    LineHovers hovers = hover_lines(digester->arena, result);
    for (int i = 0; i < hovers.count; i++) {
        LineHover hover = hovers.items[i];
        json_t *lines = entry_for(digester, "hovers", hover.location.file, json_object());
        const char *key = arena_printf(digester->arena, "%d", hover.location.line - 1);
        // A helper's line is in every kernel that calls it.
        const char *others = json_string_value(json_object_get(lines, key));
        if (others && strlen(others) > MAX_HOVER_BYTES)
            continue;
        const char *text =
            others ? arena_printf(digester->arena, "%s\n\n%s", others, hover.text) : hover.text;
        json_object_set_new(lines, key, json_from_text(text));
    }
}

// Each kernel is shown on the first GPU that can run it.
static void add_kernels(Digester *digester, const Analysis *analysis) {
    for (int i = 0; i < analysis->results.count; i = analysis_kernel_end(analysis, i)) {
        const Result *result = &analysis->results.items[i];
        Location location = result->program->kernel->location;
        location.file = location.file ? location.file : digester->path;
        json_array_append_new(
            entry_for(digester, "lenses", location.file, json_array()),
            json_pack("{so s{so ss}}", "range", range_of(digester, location), "command", "title",
                      json_from_text(hover_lens_title(digester->arena, result)), "command", ""));
        add_hovers(digester, result);
    }
}

void digest_add(json_t *digest, const char *path, const Analysis *analysis) {
    Arena *arena = arena_create();
    Digester digester = {arena, digest, path, {.arena = arena, .files = analysis->sources}};
    for (int i = 0; i < analysis->sources.count; i++)
        entry_for(&digester, "sources", analysis->sources.items[i].path, json_true());
    for (int i = 0; i < analysis->results.count; i++) {
        const Target *target = &analysis->results.items[i].gpu->target;
        json_object_set_new(json_object_get(digest, "targets"), target->name,
                            json_integer(target->wave_size));
    }
    if (analysis->shader_tables)
        json_object_set_new(digest, "shader_tables", json_integer(analysis->shader_tables));
    json_t *seen = json_object_get(digest, "seen");
    for (int i = 0; i < analysis->messages.count; i++)
        if (message_is_new(arena, seen, analysis, &analysis->messages.items[i]))
            add_message(&digester, analysis, &analysis->messages.items[i]);
    for (int i = 0; i < analysis->findings.count; i++) {
        const Finding *finding = &analysis->findings.items[i];
        if (finding_is_new(arena, seen, finding))
            add_diagnostic(&digester, finding->location, finding->severity, finding->rule,
                           finding_sentence(arena, analysis, finding));
    }
    if (json_object_size(json_object_get(digest, "lenses")) == 0)
        add_kernels(&digester, analysis);
    arena_destroy(arena);
}

void digest_add_diagnostics(json_t *digest, SourceFile document, const Diagnostics *diagnostics) {
    Analysis analysis = {.sources = {&document, 1, 1}};
    for (int i = 0; i < diagnostics->count; i++)
        ARRAY_PUSH(diagnostics->arena, &analysis.messages,
                   (Message){.diagnostic = diagnostics->items[i]});
    digest_add(digest, document.path, &analysis);
}
