#include "driver/lsp/document.h"

#include "support/lines.h"
#include "support/paths.h"
#include "support/string_list.h"

#include <limits.h>

const char *document_path_of(Arena *arena, const char *uri) {
    const char *path = path_from_uri(arena, uri);
    return path ? path : path_join(arena, "/(unsaved)", path_name(uri));
}

Document *document_create(const char *uri, const char *language_id) {
    Arena *arena = arena_create();
    Document *document = ARENA_NEW(arena, Document);
    document->arena = arena;
    document->uri = arena_strdup(arena, uri);
    document->path = document_path_of(arena, uri);
    document->language = string_equal(language_id, "opencl") ? LANGUAGE_OPENCL
                         : string_equal(language_id, "hlsl") ? LANGUAGE_HLSL
                         : string_equal(language_id, "glsl") ? LANGUAGE_GLSL
                                                             : LANGUAGE_UNKNOWN;
    inbox_append(&document->text, "", 1);
    return document;
}

void document_destroy(Document *document) {
    inbox_release(&document->text);
    digest_destroy(document->digest);
    arena_destroy(document->arena);
}

SourceFile document_source(const Document *document) {
    return (SourceFile){document->path, document->text.bytes, document->text.end - 1};
}

// A position past the end of its line, or of the text, stands for that end.
static size_t offset_of(SourceFile source, Lines lines, const json_t *position) {
    json_int_t number = json_integer_value(json_object_get(position, "line"));
    json_int_t units = json_integer_value(json_object_get(position, "character"));
    if (number < 0 || number >= lines.count)
        return number < 0 ? 0 : source.length;
    Line line = lines.items[number];
    int bytes = line_bytes_of_utf16(line, units < 0 ? 0 : units > INT_MAX ? INT_MAX : (int)units);
    return (size_t)(line.text - source.text) + (size_t)bytes;
}

void document_change(Document *document, const json_t *change) {
    const json_t *text = json_object_get(change, "text"), *range = json_object_get(change, "range");
    if (!json_is_string(text))
        return;
    SourceFile old = document_source(document);
    size_t start = 0, end = old.length;
    if (json_is_object(range)) {
        Arena *arena = arena_create();
        Lines lines = lines_split(arena, old.text, old.length);
        start = offset_of(old, lines, json_object_get(range, "start"));
        end = offset_of(old, lines, json_object_get(range, "end"));
        end = end < start ? start : end;
        arena_destroy(arena);
    }
    Inbox changed = {0};
    inbox_append(&changed, old.text, start);
    inbox_append(&changed, json_string_value(text), json_string_length(text));
    inbox_append(&changed, old.text + end, old.length - end + 1);
    inbox_release(&document->text);
    document->text = changed;
}
