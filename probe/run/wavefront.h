// One wavefront on its way through the slice, and what it shares with the others that are run.
#pragma once

#include "probe/plan.h"
#include "probe/run/counts.h"
#include "probe/run/wave_trace.h"

// Is told of each access that is run, with each lane's offset in the access's object.
typedef struct {
    void (*take)(void *context, int access, const uint64_t offsets[MOST_LANES],
                 const LaneValues *address, Lanes active, double weight);
    void *context;
} AccessObserver;

// How to run. A step is a few nanoseconds of the probe's own time.
typedef struct {
    uint64_t seed;
    long allowance; // of steps, past which an outermost loop is sampled
    long limit;     // of a wavefront's steps, past which a loop with no end in sight is cut short
    bool is_trial;  // such a loop is left there and then
    bool explores;  // both ways at every branch that is guessed
    AccessObserver observer;

    WaveTrace *traces; // to record, one for each wavefront that is asked for
    Arena *trace_arena;
    int scatter;              // as in TraceLimits; 0 is as 1
    const int *windows;       // by loop: how many trips to record
    const double *mean_trips; // by loop: how many there are, if that would take running them all
} RunOptions;

// What was guessed or noticed in any run.
typedef struct {
    bool is_guessed;
    bool is_freak;        // one way is only for floats of no ordinary size
    double assumed_share; // of the threads for which the source's condition holds
    bool turns_away;      // as a bounds check
    bool barrier_diverges;
} BlockNotes;

typedef struct {
    bool is_guessed;    // data decides its end
    bool ran_to_bound;  // an earlier end was possible, and was taken not to come
    double most_trips;  // after which it was seen to end by itself
    double cut_trips;   // where it was taken to end, with no end in sight; else 0
    bool skipped_state; // trips were skipped that would have changed how later code runs
} LoopNotes;

// Local or private memory that the probe keeps. A byte counts only if its stamp is the present one.
typedef struct {
    uint8_t *bytes;
    uint32_t *stamps; // twice the serial of the run that wrote it, and 1 more if it is known
    uint32_t spoilt;  // the latest run that wrote to an address that is not known
} KeptMemory;

typedef struct {
    Arena *arena;
    const Plan *plan;
    RunOptions options;
    unsigned needs;  // what is computed
    uint32_t serial; // of the run
    int64_t group[3];
    KeptMemory *local_memory; // by object

    BlockNotes *blocks;
    LoopNotes *loops;
    bool *ran_past_data; // by object
    bool tossed_coins;   // a guessed share came to a whole number of threads only over several runs
} RunState;

typedef struct {
    RunState *state;
    int index; // in its group
    Lanes launched;
    const LaneValues *local_ids;
    LaneValues *values; // by slot
    LaneValues *next;   // by a phi's number in its block: its value while the others are read
    LaneValues scratch;
    KeptMemory *private_memory; // by object

    Lanes **arrivals;  // by block and predecessor
    uint64_t *pending; // a bit for each position in the graph's order that lanes have been sent to
    int block, op;     // where it is; NO_NODE between blocks
    Lanes active;
    int loop;                 // the innermost that is running
    struct LoopVisit *visits; // by loop
    double *carried;          // by block, of a guessed share: what has not yet come to a thread

    double weight;    // how many runs the present one stands for, in loops that are sampled
    WaveTrace *trace; // NULL while nothing is recorded
    long steps;
    Lanes idle, storing;
    Counts counts;
} SliceWave;

void wave_send(SliceWave *wave, int from, int to, Lanes lanes);

// Takes the lanes that have been sent to a block, gives its phis their values, and returns them.
Lanes wave_enter_block(SliceWave *wave, int index);

// The first position from `begin` on, and before `end`, that lanes have been sent to; else `end`.
int wave_next_pending(const SliceWave *wave, int begin, int end);

static inline const Slice *wave_slice(const SliceWave *wave) {
    return wave->state->plan->slice;
}

static inline bool wave_needs(const SliceWave *wave, int slot) {
    return wave->state->plan->needs[slot] & wave->state->needs;
}
