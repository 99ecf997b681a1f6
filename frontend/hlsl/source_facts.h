// What the rules and the probe want to know of the source: its conditions, loops, operations and
// arrays, each with its place in the text.
#pragma once

#include "frontend/facts.h"
#include "frontend/hlsl/tree.h"

// Adds, from `arena`, the facts of the functions that are reached and were not recorded before.
void hlsl_record_facts(Arena *arena, const HlslProgram *program, SourceFacts *facts);
