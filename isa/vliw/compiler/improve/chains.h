// What the passes that shorten chains share: the timing of one block, and a way to add operations.
#pragma once

#include "isa/vliw/compiler/improve/improve.h"
#include "support/map.h"

// An operation's place in the block: after the original one at `position`, in order of `sequence`.
typedef struct {
    Operation *op;
    int position, sequence;
} ChainPlacement;

typedef struct {
    int ready;    // the bundles before it can be read, given slots enough
    int tail;     // the bundles that must follow it
    int position; // of its definition
    const Operation *last_user;
} ChainTiming;

typedef struct {
    OpGraph *graph;
    int block;
    ARRAY(ChainTiming) timings; // by value
    ARRAY(ChainPlacement) placements;
    int position;     // of the operation at hand
    double slot_time; // the bundles that the block's operations would fill
    Map either;       // the OR of two conditions, by the pair
} Chains;

int chains_ready(const Chains *chains, Word word);

// The operation that makes a word, if only `user` reads it and both are of one kind.
const Operation *chains_link(const Chains *chains, const Operation *user, Word word);

// Adds an operation like `model`, as early as its words allow. Gives its result.
Word chains_add(Chains *chains, const Operation *model, VliwOpcode opcode, const Word *words,
                int lanes);

// What the block would take if the root's result were ready then, at the price of some slots.
double chains_cost(const Chains *chains, const Operation *root, int ready, int extra_slots);

// Each gives a quicker word for the root's result, or WORD_NONE.
Word chains_rebalance_tree(Chains *chains, const Operation *root);
Word chains_rebalance_choices(Chains *chains, const Operation *root);
