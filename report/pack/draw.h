// Grids drawn on a terminal, in boxes that fit the page.
#pragma once

#include "report/console.h"
#include "report/pack/grid.h"

// Each operation with its operands.
void draw_grid(const Console *console, const SlotGrid *grid);

// Two grids side by side, each under its title, with the operations' names alone.
void draw_grid_pair(const Console *console, const SlotGrid *const grids[2],
                    const char *const titles[2]);
