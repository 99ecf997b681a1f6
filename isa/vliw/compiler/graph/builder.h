// Adds operations to a graph. A pure one is folded and simplified, shared with an equal one that is
// already there, and lifted out of the loops that it doesn't depend on.
//
// A truth value is a mask: all ones or all zeros.
#pragma once

#include "isa/vliw/compiler/graph/graph.h"
#include "support/map.h"

typedef struct {
    OpGraph *graph;
    int block;
    Location location;
    bool reassociates;        // given to the float operations that are built
    bool ignores_zeros_signs; // -0 and +0 needn't be told apart
    Map values;               // by the hash of the operation that defines them
} OpBuilder;

Word builder_alu(OpBuilder *builder, VliwOpcode opcode, Word a, Word b, Word c);

static inline Word alu1(OpBuilder *builder, VliwOpcode opcode, Word a) {
    return builder_alu(builder, opcode, a, (Word){0}, (Word){0});
}

static inline Word alu2(OpBuilder *builder, VliwOpcode opcode, Word a, Word b) {
    return builder_alu(builder, opcode, a, b, (Word){0});
}

static inline Word alu3(OpBuilder *builder, VliwOpcode opcode, Word a, Word b, Word c) {
    return builder_alu(builder, opcode, a, b, c);
}

// With a constant as the second source.
static inline Word alu_with(OpBuilder *builder, VliwOpcode opcode, Word a, int64_t bits) {
    return alu2(builder, opcode, a, word_int(bits));
}

// `condition` is true if it is not 0.
static inline Word alu_choose(OpBuilder *builder, Word condition, Word if_true, Word if_false) {
    return alu3(builder, VLIW_CNDE_INT, condition, if_false, if_true);
}

// A pure operation whose slots have sources and results of their own. `words` goes lane by lane.
const Operation *builder_lanes(OpBuilder *builder, VliwOpcode opcode, int lanes, const Word *words);

// The word clamped to [0, 1].
Word builder_saturate(OpBuilder *builder, Word word);

// Appends an operation as it is, with this many results.
Operation *builder_append(OpBuilder *builder, OperationKind kind, int word_count, int result_count);

// What the hardware left in a register.
Word builder_input(OpBuilder *builder, int gpr, int channel);

// The word itself if it is a value, else a copy of it.
Word builder_in_register(OpBuilder *builder, Word word);

// The test of a mask by a predicate or a kill, with the comparison that made the mask folded in.
// It is in no block's list. Sets `inverted` if it tests the opposite, which a kill never does.
Operation *builder_test(OpBuilder *builder, Word mask, bool kills, bool *inverted);
