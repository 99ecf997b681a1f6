// A listing by its lines, for a page that shows more beside it: with less padding, and each literal
// as its value alone.
#pragma once

#include "isa/program.h"

StringList listing_tightened(Arena *arena, const Program *program);
