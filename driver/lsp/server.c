#include "driver/lsp/server.h"

#include "driver/lsp/background.h"
#include "driver/lsp/publish.h"
#include "results/fields.h"
#include "support/string_list.h"
#include "support/text.h"

#include <string.h>

// The protocol's numbers.
enum {
    PARSE_ERROR = -32700,
    INVALID_REQUEST = -32600,
    METHOD_NOT_FOUND = -32601,
    INVALID_PARAMS = -32602,
    NOT_INITIALIZED = -32002,
    REQUEST_CANCELLED = -32800,
    SYNC_INCREMENTAL = 2,
    FILE_CHANGED = 2,
};

// A change waits this long for the next keystroke. Anything else starts its analysis at once.
static const double TYPING_PAUSE_SECONDS = 0.1;

static const char *text_at(const json_t *message, const char *name) {
    return json_string_value(field_value(message, name));
}

static void reply(const Server *server, const json_t *request, json_t *result) {
    frame_send(server->output, json_pack("{ss sO so}", "jsonrpc", "2.0", "id",
                                         json_object_get(request, "id"), "result", result));
}

static void refuse(const Server *server, const json_t *request, int code, const char *reason) {
    frame_send(server->output,
               json_pack("{ss sO? s{si ss}}", "jsonrpc", "2.0", "id",
                         json_object_get(request, "id"), "error", "code", code, "message", reason));
}

// `params` may be NULL. The client's answer is of no interest.
static void ask(Server *server, const char *method, json_t *params) {
    frame_send(server->output,
               json_pack("{ss sI ss so*}", "jsonrpc", "2.0", "id", ++server->requests_sent,
                         "method", method, "params", params));
}

static Document *document_of(const Server *server, const json_t *message) {
    const char *uri = text_at(message, "params.textDocument.uri");
    Document *document = server->documents;
    while (document && !string_equal(document->uri, uri))
        document = document->next;
    return document;
}

static void mark_stale(Server *server, Document *document, double delay_seconds) {
    background_stop(document);
    document->stale = true;
    document->tries_advice = false;
    document->due_seconds = server->now_seconds + delay_seconds;
}

// An analysis that is running may be reading the file, unknown to the last digest.
static bool may_include(const Document *document, const char *path) {
    return document->digest ? strings_find(document->digest->sources, path) >= 0
                            : document->process;
}

static void mark_includers(Server *server, const char *path, double delay_seconds) {
    for (Document *document = server->documents; document; document = document->next)
        if (strcmp(document->path, path) != 0 && may_include(document, path))
            mark_stale(server, document, delay_seconds);
}

// Settings and rules bear on every document, and a new file may be the include that one lacked.
static void note_saved(Server *server, const char *path, bool may_be_new) {
    mark_includers(server, path, 0);
    for (Document *document = server->documents; document; document = document->next)
        if (strcmp(document->path, path) != 0 &&
            (ends_with(path, ".lua") ||
             (may_be_new && document->digest && document->digest->failed)))
            mark_stale(server, document, 0);
}

static bool asks_for(const json_t *request, const char *method) {
    return string_equal(text_at(request, "method"), method);
}

// Only code actions need the trials.
static bool must_wait(const Server *server, const json_t *request) {
    const Document *document = document_of(server, request);
    return document && (document->stale || document->process) &&
           (!document->tries_advice || asks_for(request, "textDocument/codeAction"));
}

static json_int_t number_at(const json_t *message, const char *name) {
    return json_integer_value(field_value(message, name));
}

static void answer(Server *server, const json_t *request) {
    const Document *document = document_of(server, request);
    if (!document)
        reply(server, request, json_null());
    else if (asks_for(request, "textDocument/codeLens"))
        reply(server, request, lenses_of(server, document->path));
    else if (asks_for(request, "textDocument/codeAction"))
        reply(server, request,
              actions_of(server, document->path, number_at(request, "params.range.start.line"),
                         number_at(request, "params.range.end.line")));
    else
        reply(server, request,
              hover_of(server, document->path, number_at(request, "params.position.line")));
}

static void answer_waiting(Server *server) {
    for (size_t i = 0; i < json_array_size(server->waiting);) {
        const json_t *request = json_array_get(server->waiting, i);
        if (must_wait(server, request)) {
            i++;
            continue;
        }
        answer(server, request);
        json_array_remove(server->waiting, i);
    }
}

static void on_initialize(Server *server, json_t *message) {
    server->state = SERVER_RUNNING;
    server->refreshes_lenses =
        json_is_true(field_value(message, "params.capabilities.workspace.codeLens.refreshSupport"));
    server->watches_files = json_is_true(field_value(
        message, "params.capabilities.workspace.didChangeWatchedFiles.dynamicRegistration"));
    reply(server, message,
          json_pack("{s{s{sb si s{sb}} sb s{sb} s{s[s]}} s{ss ss}}", "capabilities",
                    "textDocumentSync", "openClose", true, "change", SYNC_INCREMENTAL, "save",
                    "includeText", false, "hoverProvider", true, "codeLensProvider",
                    "resolveProvider", false, "codeActionProvider", "codeActionKinds", "quickfix",
                    "serverInfo", "name", "kanalyze", "version", KANALYZE_VERSION));
}

// Settings, rules and headers may change behind the editor's back, as in a checkout. An included
// file can have any name, so all are watched.
static void on_initialized(Server *server, json_t *message) {
    (void)message;
    if (server->watches_files)
        ask(server, "client/registerCapability",
            json_pack("{s[{ss ss s{s[{ss}]}}]}", "registrations", "id", "files", "method",
                      "workspace/didChangeWatchedFiles", "registerOptions", "watchers",
                      "globPattern", "**/*"));
}

static void on_shutdown(Server *server, json_t *message) {
    for (Document *document = server->documents; document; document = document->next) {
        background_stop(document);
        document->stale = false;
    }
    answer_waiting(server);
    server->state = SERVER_SHUT_DOWN;
    reply(server, message, json_null());
}

// Hovers, lenses and fixes of older text would stand on the wrong lines, so they wait for the
// analysis.
static void on_question(Server *server, json_t *message) {
    if (!text_at(message, "params.textDocument.uri")) {
        refuse(server, message, INVALID_PARAMS, "the request names no document");
        return;
    }
    if (!server->waiting)
        server->waiting = json_array();
    json_array_append(server->waiting, message);
    answer_waiting(server);
}

static void on_cancel(Server *server, json_t *message) {
    for (size_t i = 0; i < json_array_size(server->waiting); i++) {
        const json_t *request = json_array_get(server->waiting, i);
        if (json_equal(json_object_get(request, "id"), field_value(message, "params.id"))) {
            refuse(server, request, REQUEST_CANCELLED, "cancelled");
            json_array_remove(server->waiting, i);
            return;
        }
    }
}

static void on_open(Server *server, json_t *message) {
    const json_t *item = field_value(message, "params.textDocument");
    Document *document = document_of(server, message);
    if (!text_at(item, "uri"))
        return;
    if (!document) {
        document = document_create(text_at(item, "uri"), text_at(item, "languageId"));
        document->next = server->documents;
        server->documents = document;
    }
    document_change(document, item);
    document->version = json_integer_value(json_object_get(item, "version"));
    mark_stale(server, document, 0);
    mark_includers(server, document->path, 0);
}

static void on_change(Server *server, json_t *message) {
    Document *document = document_of(server, message);
    if (!document)
        return;
    const json_t *changes = field_value(message, "params.contentChanges");
    for (size_t i = 0; i < json_array_size(changes); i++)
        document_change(document, json_array_get(changes, i));
    document->version = json_integer_value(field_value(message, "params.textDocument.version"));
    mark_stale(server, document, TYPING_PAUSE_SECONDS);
    mark_includers(server, document->path, TYPING_PAUSE_SECONDS);
}

static void note_saved_uri(Server *server, const char *uri, bool may_be_new) {
    Arena *arena = arena_create();
    if (uri)
        note_saved(server, document_path_of(arena, uri), may_be_new);
    arena_destroy(arena);
}

static void on_save(Server *server, json_t *message) {
    Document *document = document_of(server, message);
    const json_t *params = json_object_get(message, "params");
    if (document)
        document_change(document, params);
    // An analysis that is running has this text already, unless the save brings its own.
    if (document &&
        (!document->process || document->tries_advice || json_object_get(params, "text")))
        mark_stale(server, document, 0);
    note_saved_uri(server, text_at(params, "textDocument.uri"), true);
}

static void on_files_changed(Server *server, json_t *message) {
    const json_t *changes = field_value(message, "params.changes");
    for (size_t i = 0; i < json_array_size(changes); i++)
        note_saved_uri(server, text_at(json_array_get(changes, i), "uri"),
                       number_at(json_array_get(changes, i), "type") != FILE_CHANGED);
}

static void on_close(Server *server, json_t *message) {
    Document *document = document_of(server, message), **link = &server->documents;
    if (!document)
        return;
    while (*link != document)
        link = &(*link)->next;
    *link = document->next;
    background_stop(document);
    publish_changes(server, document, document->digest, NULL);
    mark_includers(server, document->path, 0);
    document_destroy(document);
    answer_waiting(server);
}

static const struct {
    const char *name;
    bool is_request;
    void (*handle)(Server *server, json_t *message);
} METHODS[] = {
    {"initialize", true, on_initialize},
    {"initialized", false, on_initialized},
    {"shutdown", true, on_shutdown},
    {"textDocument/hover", true, on_question},
    {"textDocument/codeLens", true, on_question},
    {"textDocument/codeAction", true, on_question},
    {"$/cancelRequest", false, on_cancel},
    {"textDocument/didOpen", false, on_open},
    {"textDocument/didChange", false, on_change},
    {"textDocument/didSave", false, on_save},
    {"textDocument/didClose", false, on_close},
    {"workspace/didChangeWatchedFiles", false, on_files_changed},
};

static void dispatch(Server *server, json_t *message, const char *method) {
    bool is_request = json_object_get(message, "id");
    bool initializes = strcmp(method, "initialize") == 0;
    if (server->state != (initializes ? SERVER_NEW : SERVER_RUNNING)) {
        if (is_request && server->state == SERVER_NEW)
            refuse(server, message, NOT_INITIALIZED, "the server has not been initialized");
        else if (is_request)
            refuse(server, message, INVALID_REQUEST, "it is too late for this request");
        return;
    }
    for (int i = 0; i < COUNT_OF(METHODS); i++)
        if (METHODS[i].is_request == is_request && strcmp(METHODS[i].name, method) == 0) {
            METHODS[i].handle(server, message);
            return;
        }
    if (is_request)
        refuse(server, message, METHOD_NOT_FOUND, "unknown method");
}

static void handle(Server *server, json_t *message) {
    const char *method = text_at(message, "method");
    bool is_response = json_object_get(message, "result") || json_object_get(message, "error");
    if (!message)
        refuse(server, NULL, PARSE_ERROR, "the message is not JSON");
    else if (string_equal(method, "exit"))
        server->exited = true;
    else if (method)
        dispatch(server, message, method);
    else if (!is_response)
        refuse(server, message, INVALID_REQUEST, "the message has no method");
}

bool server_receive(Server *server) {
    FrameStatus status = FRAME_INCOMPLETE;
    json_t *message;
    while (!server->exited && (status = frame_take(&server->input, &message)) == FRAME_READ) {
        handle(server, message);
        json_decref(message);
    }
    return status != FRAME_BROKEN;
}

static bool same_lenses(Remarks a, Remarks b) {
    bool same = a.count == b.count;
    for (int i = 0; i < a.count && same; i++)
        same = remarks_equal(&a.items[i], &b.items[i]);
    return same;
}

void server_take_digest(Server *server, Document *document, Digest *digest) {
    Digest *old = document->digest;
    document->digest = digest;
    digest_hold_back_advice(digest, old);
    publish_changes(server, document, old, digest);
    background_stop(document);
    document->stale = document->tries_advice = digest->awaits_trials;
    answer_waiting(server);
    if (server->refreshes_lenses &&
        !same_lenses(digest_remarks(old, REMARK_LENS), digest_remarks(digest, REMARK_LENS)))
        ask(server, "workspace/codeLens/refresh", NULL);
    digest_destroy(old);
}

void server_release(Server *server) {
    for (Document *document = server->documents, *next; document; document = next) {
        next = document->next;
        background_stop(document);
        document_destroy(document);
    }
    inbox_release(&server->input);
    json_decref(server->waiting);
}
