// What an editor is to show of one document's analyses, in the protocol's own shapes. It is JSON,
// since it leaves the process that analyses. Each FILE is spelt by path_to_uri():
//
//     { "diagnostics": { FILE: [Diagnostic] }, "lenses": { FILE: [CodeLens] },
//       "hovers": { FILE: { "LINE FROM 0": markdown } }, "sources": { FILE: true },
//       "targets": { CHIP: wavefront size }, "shader_tables": number, "failed": bool,
//       "seen": the remarks so far }
#pragma once

#include "results/analysis.h"

#include <jansson.h>

json_t *digest_create(void);

// `path` is the document's. Lenses and hovers come from the first analysis that has results.
void digest_add(json_t *digest, const char *path, const Analysis *analysis);

// For what went wrong outside an analysis, such as in the settings.
void digest_add_diagnostics(json_t *digest, SourceFile document, const Diagnostics *diagnostics);

// What one of its parts, such as "lenses", has for a path; or NULL.
json_t *digest_get(const json_t *digest, const char *part, const char *path);
