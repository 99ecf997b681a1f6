// A listing comes with no reasons, so they are worked out from its data flow: what each operation
// reads, the longest chains, and what was ready when a slot was left empty.
#pragma once

#include "report/pack/grid.h"

// Sets the cells' `inputs`, `critical` and `why`, and the rows' `waiting`.
void grid_trace(Arena *arena, Grid *grid);
