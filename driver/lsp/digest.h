// What an editor is to show of one document's analyses. The process that analyses writes it into an
// arena that the server shares. Paths are absolute.
#pragma once

#include "results/analysis.h"
#include "results/source_lines.h"
#include "support/string_list.h"

// In lines from 0 and in UTF-16 units, as the protocol counts.
typedef struct {
    const char *path;
    int line, character, end_line, end_character;
    const char *text;
} EditorEdit;

// A diagnostic, a code lens or a hover.
typedef struct {
    const char *path;
    int line; // from 0
    Utf16Span span;
    const char *text;
    Severity severity; // of a diagnostic
    const char *rule;  // of a finding; else NULL
    bool awaits_trial; // which may yet show that the advice wins nothing
    const char *fix_title;
    ARRAY(EditorEdit) fix;
    bool fix_changes_results;
} Remark;

typedef ARRAY(Remark) Remarks;

typedef enum { REMARK_DIAGNOSTIC, REMARK_LENS, REMARK_HOVER, REMARK_KIND_COUNT } RemarkKind;

typedef struct {
    Arena *arena;
    Remarks remarks[REMARK_KIND_COUNT];
    StringList sources;
    bool failed;
    bool puts_trials_off, awaits_trials; // the analyses did; and so some finding does
    StringSet seen;                      // the findings and messages so far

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

// Drops the findings that await a trial, unless their rule fired before too. So advice neither
// blinks with each keystroke, nor shows before it has once been found to pay.
void digest_hold_back_advice(Digest *digest, const Digest *earlier);

bool remarks_equal(const Remark *a, const Remark *b);
