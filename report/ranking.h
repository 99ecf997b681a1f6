// What `kanalyze sweep` prints: for each kernel on each GPU, the combinations from fastest to
// slowest.
#pragma once

#include "report/console.h"
#include "results/ranking.h"

// `names` are those that were varied, and the variants are ranked.
void ranking_print_text(const Console *console, StringList names, Variants variants);

// The finding for a variant that is set apart.
Finding ranking_no_work(Arena *arena, StringList names, const Variant *variant);
