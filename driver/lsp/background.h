// Analyses a document in a process of its own, so that the server stays responsive, can drop stale
// work at once, and outlives whatever the settings or a compiler do.
#pragma once

#include "driver/lsp/document.h"
#include "driver/options/options.h"
#include "isa/gcn/gcn.h"

// `documents` are all that are open, whose text is read in place of the disk. Returns false if no
// process could be started.
bool background_start(Document *document, const Document *documents, const Options *options,
                      GcnGenerators *generators);

// Sets up, in the server, the code generators and tables that the document's last analysis needed.
// The next one inherits them.
void background_warm_up(const Document *document, const Options *options,
                        GcnGenerators *generators);

// Call it when document->descriptor can be read. The caller owns the digest.
Digest *background_listen(Document *document);

// Ends the document's process, if it has one.
void background_stop(Document *document);

// A digest that says why a document has no analysis.
Digest *background_failure(const Document *document, const char *reason);
