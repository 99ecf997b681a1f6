// A file that the editor has open, with its unsaved text and what is known of it.
#pragma once

#include "driver/lsp/digest.h"
#include "driver/lsp/framing.h"

#include <sys/types.h>

typedef struct Document {
    struct Document *next;
    Arena *arena; // holds the document and its names
    const char *uri, *path;
    Language language; // as the editor sees it
    Inbox text;        // followed by a 0
    json_int_t version;

    Digest *digest;    // of the last analysis that ended; or NULL
    bool stale;        // it needs an analysis that has not started
    bool tries_advice; // that one, or the running one, only adds the trials to `digest`
    double due_seconds;

    // The analysis that is running, if `process` is not 0.
    pid_t process;
    int descriptor; // gives a byte once it has filled `draft`
    Digest *draft;
} Document;

Document *document_create(const char *uri, const char *language_id);
void document_destroy(Document *document);

// Applies one of the protocol's content changes: a `text`, and a `range` unless it is all of it.
void document_change(Document *document, const json_t *change);

SourceFile document_source(const Document *document);

// The absolute path that a URI stands for. A buffer that has no file gets one where no file is.
const char *document_path_of(Arena *arena, const char *uri);
