// What an editor is to show of one document's analyses. The process that analyses writes it into an
// arena that the server shares. Paths are absolute.
#pragma once

#include "results/analysis.h"
#include "results/source_lines.h"
#include "support/string_list.h"

// A diagnostic, a code lens or a hover.
typedef struct {
    const char *path;
    int line; // from 0
    Utf16Span span;
    const char *text;
    Severity severity; // of a diagnostic
    const char *rule;  // of a finding; else NULL
} Remark;

typedef ARRAY(Remark) Remarks;

typedef enum { REMARK_DIAGNOSTIC, REMARK_LENS, REMARK_HOVER, REMARK_KIND_COUNT } RemarkKind;

typedef struct {
    Arena *arena;
    Remarks remarks[REMARK_KIND_COUNT];
    StringList sources;
    bool failed;
    StringSet seen; // the findings and messages so far

    // What the next analysis will need.
    ARRAY(Target) targets;
    ShaderTables shader_tables;
} Digest;

// Takes over the arena.
Digest *digest_create(Arena *arena);
void digest_destroy(Digest *digest);

// `path` is the document's. Lenses and hovers come from the first analysis that has results.
void digest_add(Digest *digest, const char *path, const Analysis *analysis);

// For what went wrong outside an analysis, such as in the settings.
void digest_add_diagnostics(Digest *digest, SourceFile document, const Diagnostics *diagnostics);

// None if `digest` is NULL.
Remarks digest_remarks(const Digest *digest, RemarkKind kind);

bool remarks_equal(const Remark *a, const Remark *b);
