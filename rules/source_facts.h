// What the front end knows of the source, as rules see it. The caller owns each reference.
#pragma once

#include "frontend/facts.h"
#include "results/source_lines.h"

#include <jansson.h>

// The operations whose instructions carry this location.
json_t *operation_facts(const SourceFacts *facts, SourceLines *sources, Location location);

// Those on the location's line.
json_t *double_literal_facts(const SourceFacts *facts, SourceLines *sources, Location location);

// Members for a loop, a branch and a result.
json_t *source_loop_facts(const SourceFacts *facts, SourceLines *sources, Location location);
json_t *source_branch_facts(const SourceFacts *facts, Location location);
json_t *source_kernel_facts(const SourceFacts *facts, SourceLines *sources, const Kernel *kernel);

json_t *location_facts(Location location);

// "float"; NULL for a struct.
const char *scalar_name(Scalar scalar);
