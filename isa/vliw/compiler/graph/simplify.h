// The algebra that the builder applies to each operation before it adds it.
#pragma once

#include "isa/vliw/compiler/graph/builder.h"

// A cheaper way to the same result, or WORD_NONE. A commutative operation has its constant last.
Word simplify_alu(OpBuilder *builder, VliwOpcode opcode, const Word words[3]);
