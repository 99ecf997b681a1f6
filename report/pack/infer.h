// A listing comes with no packer's reasons, so they are inferred from its data flow: what was ready
// when a slot was left empty, and whether it could have gone there.
#pragma once

#include "report/pack/grid.h"

// Sets the empty cells' `why` and the rows' `waiting`, from the cells' `inputs`.
void grid_infer_reasons(Arena *arena, SlotGrid *grid);
