// A slice together with all that one launch says of it, and what follows from that before anything
// runs: which values can be known, which are needed, and which loops are the same on every trip.
#pragma once

#include "probe/arguments/contents.h"
#include "probe/grid.h"

#include <math.h>

// The value of a constant, a size or an input.
typedef struct {
    uint64_t bits;
    bool is_known; // also if it is guessed
    bool is_guessed;
} FixedValue;

enum { FOR_CONTROL = 1, FOR_ADDRESSES = 2 };

typedef struct {
    double given_share;      // --taken, or NAN
    bool is_overruled;       // by --taken or --trips, though guessed arguments would decide it
    bool tells_groups_apart; // by a condition that is known
    bool is_bounds_check;    // it turns away the threads that a launch has too many of
} BlockPlan;

typedef struct {
    double given_trips; // of its own, by --trips; or NAN
    bool varies;        // known branches within it go different ways on different trips
    bool has_guesses;   // others are guessed
    bool has_stores;    // whose values are loaded again
} LoopPlan;

typedef struct Plan {
    const Kernel *kernel;
    const Slice *slice;
    const Launch *launch;
    const ObjectContents *contents; // by object
    Grid grid;
    FixedValue *fixed; // by slot
    BlockPlan *blocks;
    LoopPlan *loops;

    // plan_analyse() fills in the rest.
    uint8_t *needs;           // by slot: what it is needed for
    bool *may_be_known;       // by slot
    bool *is_kept;            // by object: local or private memory whose contents the probe keeps
    bool runs_groups;         // because their wavefronts pass values through local memory
    unsigned control_sources; // what the known branches depend on
    uint64_t guessed_inputs;
} Plan;

Plan *plan_create(Arena *arena, const Kernel *kernel, const Slice *slice, const Launch *launch,
                  const ObjectContents *contents, const Grid *grid);

// Once it is settled which inputs are guessed. Their values and the grid may still change.
void plan_analyse(Arena *arena, Plan *plan);

void plan_set_grid(Plan *plan, const Grid *grid);

// The trips of a loop that may be unrolled, when the source's makes so many.
static inline double own_trips(const SliceLoop *loop, double trips) {
    return loop->is_remainder ? fmod(round(trips), loop->unroll_factor)
                              : floor(round(trips) / loop->unroll_factor);
}

// Its own trips, if only data could say.
static inline double plan_assumed_trips(const Plan *plan, int loop) {
    double given = plan->loops[loop].given_trips;
    return isnan(given) ? own_trips(&plan->slice->loops[loop], ASSUMED_TRIPS) : given;
}

static inline bool plan_rests_on_guess(const Plan *plan, int slot) {
    return slice_origin(plan->slice, slot).inputs & plan->guessed_inputs;
}

// Where data picks from a built-in's own table, any place in it will do. Following stand-ins
// through the built-in's arithmetic would only take time.
static inline bool plan_draws_address(const Plan *plan, const SliceAccess *access) {
    return slice_reads_builtin_table(plan->slice, access) && !plan->may_be_known[access->address];
}
