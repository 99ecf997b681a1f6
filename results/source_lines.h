// The lines of an analysis's source files, by location.
#pragma once

#include "frontend/frontend.h"
#include "support/lines.h"

// Start with `SourceLines lines = {.arena = arena, .files = files};`. A file is split when it is
// first asked for.
typedef struct {
    Arena *arena;
    SourceFiles files;
    Lines *split;
} SourceLines;

// Empty for a file that is not among them.
Lines source_lines_of(SourceLines *sources, const char *file);

Line source_line_at(SourceLines *sources, Location location);

// In UTF-16 units from the start of the line.
typedef struct {
    int start, end;
} Utf16Span;

// The word at a location, or without a column the line's text.
Utf16Span source_span_at(SourceLines *sources, Location location);
