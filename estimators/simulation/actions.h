// A program as the simulation runs it. Each block becomes a list of actions: a memory instruction,
// a wait, a barrier, or a run of the arithmetic between those.
#pragma once

#include "estimators/costs.h"

typedef enum {
    ACTION_COMPUTE,
    ACTION_LDS,
    ACTION_SCALAR_LOAD,
    ACTION_LOAD,
    ACTION_STORE,
    ACTION_ATOMIC,
    ACTION_EXPORT,
    ACTION_WAIT,
    ACTION_BARRIER,
} ActionKind;

// The counters of a wavefront's accesses that are under way.
typedef enum { PENDING_LOADS, PENDING_LDS, PENDING_STORES, PENDING_COUNT } PendingKind;

// All its times are clocks.
typedef struct {
    ActionKind kind;
    int block, first_instruction, instruction_count;
    double issue, dependent, control; // what the wavefront spends on it with the SIMD to itself
    double alu, scalar, side;         // how long it keeps those units of the SIMD busy
    double busy;                      // and LDS, the address unit at its peak rate, or the ROPs
    int allowed[PENDING_COUNT];       // a wait: how many accesses may stay under way; -1 for any
} Action;

typedef struct {
    ARRAY(Action) all;
    int *first_of_block;  // in `all`; one more for the end of the last block
    double *issue_clocks; // by instruction: its part in its action's time
} Actions;

Actions program_actions(Arena *arena, const Workload *work, const Gpu *gpu, const Costs *costs);

static inline bool action_reaches_memory(const Action *action) {
    return action->kind >= ACTION_SCALAR_LOAD && action->kind <= ACTION_ATOMIC;
}
