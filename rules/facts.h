// What a rule sees of one result: its object of the JSON report, and more that only rules need.
#pragma once

#include "results/analysis.h"
#include "results/source_lines.h"

#include <jansson.h>

// The caller owns the reference.
json_t *facts_of(const Result *result, const SourceFacts *source, SourceLines *sources,
                 bool with_listing);
