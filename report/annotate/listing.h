// A listing by its lines, without the padding that suits a page with nothing else on it.
#pragma once

#include "isa/program.h"

StringList listing_tightened(Arena *arena, const Program *program);
