#include "driver/lsp/publish.h"

#include "driver/lsp/digest.h"
#include "support/paths.h"
#include "support/string_list.h"

#include <string.h>

// More would only slow the editor down.
enum { MAX_ITEMS = 500 };

static bool array_has(const json_t *array, const json_t *item) {
    for (size_t i = 0; i < json_array_size(array); i++)
        if (json_equal(json_array_get(array, i), item))
            return true;
    return false;
}

static json_t *gather(const Server *server, const char *part, const char *path) {
    json_t *all = json_array();
    for (const Document *document = server->documents; document; document = document->next) {
        const json_t *items = digest_get(document->digest, part, path);
        for (size_t i = 0; i < json_array_size(items) && json_array_size(all) < MAX_ITEMS; i++)
            if (!array_has(all, json_array_get(items, i)))
                json_array_append(all, json_array_get(items, i));
    }
    return all;
}

// An open file goes by the editor's own spelling of its URI.
static void publish(const Server *server, const char *path, const char *uri) {
    json_t *version = NULL;
    for (const Document *open = server->documents; open && !version; open = open->next)
        if (strcmp(open->path, path) == 0) {
            uri = open->uri;
            version = json_integer(open->version);
        }
    frame_send(server->output,
               json_pack("{ss ss s{ss so* so}}", "jsonrpc", "2.0", "method",
                         "textDocument/publishDiagnostics", "params", "uri", uri, "version",
                         version, "diagnostics", gather(server, "diagnostics", path)));
}

static void add_files(Arena *arena, StringList *uris, const json_t *digest) {
    const char *uri;
    json_t *diagnostics;
    json_object_foreach(json_object_get(digest, "diagnostics"), uri, diagnostics) {
        strings_add_once(arena, uris, uri);
    }
}

void publish_changes(const Server *server, const Document *document, const json_t *old_digest,
                     const json_t *new_digest) {
    Arena *arena = arena_create();
    StringList uris = {0};
    add_files(arena, &uris, old_digest);
    add_files(arena, &uris, new_digest);
    for (int i = 0; i < uris.count; i++) {
        const char *path = path_from_uri(arena, uris.items[i]);
        if (path && strcmp(path, document->path) != 0)
            publish(server, path, uris.items[i]);
    }
    publish(server, document->path, document->uri);
    arena_destroy(arena);
}

json_t *lenses_of(const Server *server, const char *path) {
    return gather(server, "lenses", path);
}

json_t *hover_of(const Server *server, const char *path, json_int_t line) {
    char key[24];
    snprintf(key, sizeof key, "%lld", (long long)line);
    for (const Document *document = server->documents; document; document = document->next) {
        json_t *text = json_object_get(digest_get(document->digest, "hovers", path), key);
        if (text)
            return json_pack("{s{ss sO}}", "contents", "kind", "markdown", "value", text);
    }
    return json_null();
}
