// A result's instructions, added up for each line and column that they came from. A built-in
// function's instructions all have the column of its call, and an operator's have its own.
#pragma once

#include "results/analysis.h"
#include "results/source_lines.h"

#include <jansson.h>

// An array, in the order of the listing. The caller owns the reference.
json_t *expression_facts(const Result *result, const SourceFacts *source, SourceLines *sources);

// The text of a line, as a rule is shown it.
json_t *line_facts(SourceLines *sources, Location location);
