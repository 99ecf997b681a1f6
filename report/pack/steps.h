// A packing told bundle by bundle: what was ready, what was chosen, and why the rest had to wait.
#pragma once

#include "report/console.h"
#include "report/pack/grid.h"

void print_steps(const Console *console, const SlotGrid *grid);
