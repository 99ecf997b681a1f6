// What the open documents' digests say of a file, in the protocol's shapes. A header's share comes
// from its includers'.
#pragma once

#include "driver/lsp/server.h"

// Publishes the diagnostics of `document`, and of every file that has some in either digest.
void publish_changes(const Server *server, const Document *document, const Digest *old_digest,
                     const Digest *new_digest);

// The results of the requests. The caller owns the reference.
json_t *lenses_of(const Server *server, const char *path);
json_t *hover_of(const Server *server, const char *path, json_int_t line);
json_t *actions_of(const Server *server, const char *path, json_int_t first_line,
                   json_int_t last_line);
