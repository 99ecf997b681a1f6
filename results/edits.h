// Edits to source text: what a fix consists of.
#pragma once

#include "frontend/facts.h"
#include "support/lines.h"

typedef struct {
    SourceRange range; // an empty one inserts
    const char *text;
} SourceEdit;

// By file, then by place, and none overlapping. The functions here keep them so.
typedef ARRAY(SourceEdit) SourceEdits;

// Whether the edit is among them, or could be added without a clash.
bool edits_admit(SourceEdits edits, SourceEdit edit);

// Adds an edit that they admit, unless it is there already. Its strings are copied.
void edits_add(Arena *arena, SourceEdits *edits, SourceEdit edit);

// The run of them, from `first` on, that is in one file.
SourceEdits edits_of_file(SourceEdits edits, int first);

// Whether the range lies within these lines, and splits no character.
bool range_fits(SourceRange range, Lines lines);

// The text that `lines` were split from, with edits that fit it.
const char *edits_apply(Arena *arena, SourceEdits edits, Lines lines);

// A text that is equal for equal edits.
const char *edits_describe(Arena *arena, SourceEdits edits);

// Where the code of a line is after the edits.
int edits_move_line(SourceEdits edits, const char *file, int line);
