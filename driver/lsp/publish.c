#include "driver/lsp/publish.h"

#include "results/json.h"
#include "support/paths.h"
#include "support/text.h"

#include <string.h>

// More would only slow the editor down.
enum { MAX_ITEMS = 500, MAX_HOVER_BYTES = 4000 };

static Remarks gather(Arena *arena, const Server *server, RemarkKind kind, const char *path,
                      bool only_current) {
    Remarks all = {0};
    for (const Document *document = server->documents; document; document = document->next) {
        if (only_current && (document->stale || document->process))
            continue;
        Remarks remarks = digest_remarks(document->digest, kind);
        for (int i = 0; i < remarks.count && all.count < MAX_ITEMS; i++) {
            bool is_wanted = strcmp(remarks.items[i].path, path) == 0;
            for (int k = 0; k < all.count && is_wanted; k++)
                is_wanted = !remarks_equal(&all.items[k], &remarks.items[i]);
            if (is_wanted)
                ARRAY_PUSH(arena, &all, remarks.items[i]);
        }
    }
    return all;
}

static json_t *range_between(int line, int character, int end_line, int end_character) {
    return json_pack("{s{si si} s{si si}}", "start", "line", line, "character", character, "end",
                     "line", end_line, "character", end_character);
}

static json_t *range_of(const Remark *remark) {
    return range_between(remark->line, remark->span.start, remark->line, remark->span.end);
}

static json_t *diagnostic_of(const Remark *remark) {
    static const int SEVERITIES[] = {
        [SEVERITY_ERROR] = 1, [SEVERITY_WARNING] = 2, [SEVERITY_NOTE] = 3};
    return json_pack("{so si ss so* so}", "range", range_of(remark), "severity",
                     SEVERITIES[remark->severity], "source", "kanalyze", "code",
                     remark->rule ? json_from_text(remark->rule) : NULL, "message",
                     json_from_text(remark->text));
}

static json_t *lens_of(const Remark *remark) {
    return json_pack("{so s{so ss}}", "range", range_of(remark), "command", "title",
                     json_from_text(remark->text), "command", "");
}

static json_t *list_of(const Server *server, RemarkKind kind, const char *path,
                       json_t *(*convert)(const Remark *)) {
    Arena *arena = arena_create();
    Remarks remarks = gather(arena, server, kind, path, false);
    json_t *list = json_array();
    for (int i = 0; i < remarks.count; i++)
        json_array_append_new(list, convert(&remarks.items[i]));
    arena_destroy(arena);
    return list;
}

static const Document *open_document(const Server *server, const char *path) {
    const Document *open = server->documents;
    while (open && strcmp(open->path, path) != 0)
        open = open->next;
    return open;
}

// An open file goes by the editor's own spelling of its URI.
static void publish(const Server *server, const char *path, const char *uri) {
    const Document *open = open_document(server, path);
    frame_send(server->output,
               json_pack("{ss ss s{ss so* so}}", "jsonrpc", "2.0", "method",
                         "textDocument/publishDiagnostics", "params", "uri", open ? open->uri : uri,
                         "version", open ? json_integer(open->version) : NULL, "diagnostics",
                         list_of(server, REMARK_DIAGNOSTIC, path, diagnostic_of)));
}

static void add_files(Arena *arena, StringList *paths, const Digest *digest) {
    Remarks diagnostics = digest_remarks(digest, REMARK_DIAGNOSTIC);
    for (int i = 0; i < diagnostics.count; i++)
        strings_add_once(arena, paths, diagnostics.items[i].path);
}

void publish_changes(const Server *server, const Document *document, const Digest *old_digest,
                     const Digest *new_digest) {
    Arena *arena = arena_create();
    StringList paths = {0};
    add_files(arena, &paths, old_digest);
    add_files(arena, &paths, new_digest);
    for (int i = 0; i < paths.count; i++)
        if (strcmp(paths.items[i], document->path) != 0)
            publish(server, paths.items[i], path_to_uri(arena, paths.items[i]));
    publish(server, document->path, document->uri);
    arena_destroy(arena);
}

json_t *lenses_of(const Server *server, const char *path) {
    return list_of(server, REMARK_LENS, path, lens_of);
}

// A helper's line is in every kernel that calls it.
json_t *hover_of(const Server *server, const char *path, json_int_t line) {
    Text text = {.arena = arena_create()};
    for (const Document *document = server->documents; document && !text.length;
         document = document->next) {
        Remarks hovers = digest_remarks(document->digest, REMARK_HOVER);
        for (int i = 0; i < hovers.count && text.length <= MAX_HOVER_BYTES; i++)
            if (hovers.items[i].line == line && strcmp(hovers.items[i].path, path) == 0)
                text_printf(&text, "%s%s", text.length ? "\n\n" : "", hovers.items[i].text);
    }
    json_t *hover = text.length ? json_pack("{s{ss so}}", "contents", "kind", "markdown", "value",
                                            json_from_text(text.bytes))
                                : json_null();
    arena_destroy(text.arena);
    return hover;
}

// A fix that changes results is never the preferred one, which an editor may apply unasked.
static json_t *action_of(Arena *arena, const Server *server, const Remark *remark) {
    json_t *changes = json_object();
    for (const EditorEdit *edit = remark->fix.items; edit < remark->fix.items + remark->fix.count;
         edit++) {
        const Document *open = open_document(server, edit->path);
        const char *uri = open ? open->uri : path_to_uri(arena, edit->path);
        if (!json_object_get(changes, uri))
            json_object_set_new(changes, uri, json_array());
        json_array_append_new(json_object_get(changes, uri),
                              json_pack("{so so}", "range",
                                        range_between(edit->line, edit->character, edit->end_line,
                                                      edit->end_character),
                                        "newText", json_from_text(edit->text)));
    }
    return json_pack("{so ss s[o] sb s{so}}", "title", json_from_text(remark->fix_title), "kind",
                     "quickfix", "diagnostics", diagnostic_of(remark), "isPreferred",
                     !remark->fix_changes_results, "edit", "changes", changes);
}

// The fixes of a document whose analysis is out of date might land on the wrong text.
json_t *actions_of(const Server *server, const char *path, json_int_t first_line,
                   json_int_t last_line) {
    Arena *arena = arena_create();
    Remarks remarks = gather(arena, server, REMARK_DIAGNOSTIC, path, true);
    json_t *actions = json_array();
    for (int i = 0; i < remarks.count; i++) {
        const Remark *remark = &remarks.items[i];
        if (remark->fix.count && remark->line >= first_line && remark->line <= last_line)
            json_array_append_new(actions, action_of(arena, server, remark));
    }
    arena_destroy(arena);
    return actions;
}
