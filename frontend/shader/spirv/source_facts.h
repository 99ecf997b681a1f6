#pragma once

#include "frontend/facts.h"
#include "frontend/shader/spirv/binary.h"

// Adds the conditions, loops and divisions that the module's structure and lines show.
void spirv_record_facts(Arena *arena, const SpirvModule *spirv, SourceFacts *facts);
