// Where a wavefront may go from each control-flow instruction, and which registers hold a value
// that is still wanted.
#pragma once

#include "isa/vliw/machine/nesting.h"

typedef struct {
    int next[2];
    int count;
} VliwSuccessors;

// Paths that no active lane could take are left out: around a loop, or around both arms of an `if`.
VliwSuccessors vliw_successors(const VliwProgram *program, const VliwNesting *nesting, int index);

// For each control-flow instruction, a list: the R registers that are live before it, and then
// those that are live at or written by each of its bundles or fetches.
int **vliw_live_registers(Arena *arena, const VliwProgram *program, const VliwNesting *nesting);
