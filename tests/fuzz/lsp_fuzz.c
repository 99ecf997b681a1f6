// Feeds the language server's reader. Bytes go in as they are, to try the framing, and then each
// line as a message of its own, since a fuzzer would rarely get a Content-Length right.
#include "driver/lsp/background.h"
#include "driver/lsp/server.h"
#include "support/lines.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static void send_framed(Server *server, Line line) {
    char header[40];
    int length = snprintf(header, sizeof header, "Content-Length: %d\r\n\r\n", line.length);
    inbox_append(&server->input, header, (size_t)length);
    inbox_append(&server->input, line.text, (size_t)line.length);
    server_receive(server);
}

static void end_analyses(Server *server) {
    for (Document *document = server->documents; document; document = document->next)
        if (document->stale) {
            document->stale = false;
            server_take_digest(server, document, background_failure(document, "not analysed"));
        }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char INITIALIZE[] = "{\"id\":1,\"method\":\"initialize\"}";
    FILE *nowhere = fopen("/dev/null", "w");
    if (!nowhere)
        abort();
    Server server = {.output = nowhere};
    for (size_t half = size / 2, i = 0; i < 2; i++) {
        inbox_append(&server.input, (const char *)data + i * half, i ? size - half : half);
        server_receive(&server);
    }
    server_release(&server);

    Arena *arena = arena_create();
    Lines lines = lines_split(arena, (const char *)data, size);
    server = (Server){.output = nowhere};
    send_framed(&server, (Line){INITIALIZE, (int)strlen(INITIALIZE)});
    for (int i = 0; i < lines.count; i++) {
        if (lines.items[i].length > 0)
            send_framed(&server, lines.items[i]);
        else
            end_analyses(&server);
    }
    server_release(&server);
    arena_destroy(arena);
    fclose(nowhere);
    return 0;
}
