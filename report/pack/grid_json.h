// A grid for the pages' scripts, whose side of it is report/html/page/shared/grid.js. It is written
// as text because the lesson's WebAssembly, which has no JSON library, writes it too.
#pragma once

#include "report/pack/grid.h"
#include "support/text.h"

void grid_print_json(Text *json, const SlotGrid *grid);

// The words for each VliwWhy, which a grid names by number.
void grid_print_reasons_json(Text *json);

// NULL becomes null.
void grid_print_json_string(Text *json, const char *string);
