// A graph as text, for --emit ops.
#pragma once

#include "isa/vliw/compiler/graph/graph.h"

const char *graph_print(Arena *arena, const OpGraph *graph);
