// Packing: each block's operations in bundles, fetch clauses and writes, with each value's channel.
#pragma once

#include "isa/vliw/compiler/graph/graph.h"

typedef enum { STEP_BUNDLE, STEP_FETCH, STEP_WRITE } ScheduleStepKind;

typedef struct {
    Operation *op;
    unsigned slots;  // a bit for each that it fills
    int result_slot; // the one that keeps a movable result
    unsigned kept;   // allocation: a bit for each result that is written to a register
} PlacedOperation;

// A bundle, or one fetch or write.
typedef struct {
    ScheduleStepKind kind;
    bool starts_clause;
    bool awaits_writes; // a fetch that may read what this block wrote
    PlacedOperation placed[VLIW_MAX_SLOTS];
    int count;
    int bank_swizzles[VLIW_MAX_SLOTS]; // by slot
    VliwBundleReasons reasons;
} ScheduleStep;

typedef ARRAY(ScheduleStep) ScheduleSteps;

typedef struct {
    ScheduleSteps *steps;   // by block
    VliwOpReasons *reasons; // by an operation's id
    VliwLowerBound lower_bound;
} Packing;

// Needs the live values of flow.h. Keeps within `gpr_limit` registers if it can.
Packing pack_graph(OpGraph *graph, int gpr_limit, bool record_why);

// The slot of the bundle before, which is NULL at a clause's start, that `reader` can take a value
// from as PV or PS; else -1.
int pack_forwarding_slot(const ScheduleStep *previous, const Operation *reader, int value);

// The kcache windows that hold a set of lines of 16 constants.
typedef struct {
    uint32_t lines[2 * VLIW_KCACHE_LOCKS + 1]; // in rising order; a uniform's id over 64
    int count;
} ConstantLines;

// Adds the lines that an operation reads. False, leaving nonsense, if no clause can lock them all.
bool constant_lines_add(ConstantLines *lines, const Operation *op);

// Gives the number of locks, of which it fills in no more than there can be.
int constant_lines_lock(const ConstantLines *lines, VliwKcacheLock locks[VLIW_KCACHE_LOCKS]);
