// The language server's side of the conversation. It only marks documents as stale; lsp.c has them
// analysed, and brings their digests back.
#pragma once

#include "driver/lsp/document.h"

// Start with `Server server = {.output = stream};`.
typedef struct {
    FILE *output;
    Inbox input;
    Document *documents;
    double now_seconds; // the caller keeps it current
    enum { SERVER_NEW, SERVER_RUNNING, SERVER_SHUT_DOWN } state;
    bool exited;
    bool refreshes_lenses; // the client can be asked to
    bool watches_files;    // likewise
    json_int_t requests_sent;
    json_t *waiting; // requests about documents whose analysis has not ended
} Server;

// Handles the whole messages in `input`. Returns false if its framing is broken.
bool server_receive(Server *server);

// Takes over the digest, publishes what it changes, and answers those who waited for it.
void server_take_digest(Server *server, Document *document, Digest *digest);

void server_release(Server *server);
