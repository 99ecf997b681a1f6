// Operations in few enough characters for a grid's cell: a forwarded value is an arrow, a literal
// is its number, and an operand that arrived in a register goes by its name.
#pragma once

#include "report/pack/grid.h"

// Sets each filled cell's `name`, `sources`, `destination` and `forwarded`.
void grid_spell(Arena *arena, SlotGrid *grid);
