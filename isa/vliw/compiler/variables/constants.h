// The constants that one bundle can read: four literals, and two halves of the constant cache's
// 16-byte entries.
#pragma once

#include "isa/vliw/compiler/graph/graph.h"

typedef struct {
    uint32_t literals[VLIW_MAX_LITERALS], halves[2];
    int literal_count, half_count;
} BundleConstants;

// Takes in one of an operation's words and gives WHY_UNRECORDED, or gives what there is no room in.
VliwWhy constants_add(BundleConstants *constants, const Operation *op, Word word);

// Whether a constant needs no literal in this operation. `negated` is set if it takes a negation.
bool constants_is_inline(const Operation *op, Word constant, bool *negated);
