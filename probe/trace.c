#include "probe/trace.h"

#include "probe/random.h"
#include "probe/run/run.h"

// For the loops that must be run to their end, because their stores are loaded again.
enum { ALLOWANCE_STEPS = 8000, LIMIT_STEPS = 400000 };

struct Tracer {
    const Profile *profile;
    Runner *runner;
    double *mean_trips; // by loop
    double *own_steps;  // by loop: of one trip, without its inner loops
    int *windows;       // by loop, for `limits`
    TraceLimits limits;
};

Tracer *tracer_create(Arena *arena, const Profile *profile) {
    const Slice *slice = profile->slice;
    int loops = slice->graph.loops.count;
    Tracer *tracer = ARENA_NEW(arena, Tracer);
    *tracer =
        (Tracer){profile, runner_create(arena, profile->plan), ARENA_ARRAY(arena, double, loops),
                 ARENA_ARRAY(arena, double, loops), .windows = ARENA_ARRAY(arena, int, loops)};
    for (int loop = 0; loop < loops; loop++) {
        const SliceLoop *own = &slice->loops[loop];
        tracer->mean_trips[loop] =
            profile->loops.items[loop].trips / (own->is_remainder ? 1 : own->unroll_factor);
    }
    for (int block = 0; block < slice->graph.node_count; block++) {
        int loop = slice->graph.nodes[block].loop;
        double trips = loop == NO_LOOP
                           ? 0
                           : profile->blocks.items[slice->graph.loops.items[loop].header].frequency;
        if (trips > 0)
            tracer->own_steps[loop] += profile->blocks.items[block].frequency / trips *
                                       (1 + slice->blocks[block].accesses.count);
    }
    return tracer;
}

// Shares `steps` out among the loops directly within one, and returns what they take.
static double choose_windows(Tracer *tracer, int outer, double steps) {
    const FlowGraph *graph = &tracer->profile->slice->graph;
    int sharing = 0;
    for (int loop = outer + 1; loop < graph->loops.count; loop++)
        sharing += graph->loops.items[loop].parent == outer && tracer->mean_trips[loop] > 0;
    double taken = 0, share = steps / max_int(sharing, 1);
    for (int loop = outer + 1; loop < graph->loops.count; loop++) {
        if (graph->loops.items[loop].parent != outer)
            continue;
        // Two trips of an outer loop show what it uses again.
        double trip_steps = tracer->own_steps[loop] +
                            choose_windows(tracer, loop, share / 2 - tracer->own_steps[loop]);
        tracer->windows[loop] =
            (int)fmax(1, fmin(tracer->limits.trips, share / fmax(trip_steps, 1)));
        taken += trip_steps * fmin(tracer->windows[loop], tracer->mean_trips[loop]);
    }
    return taken;
}

WaveTrace *trace_group(Tracer *tracer, Arena *arena, const int64_t group[3], TraceLimits limits) {
    if (limits.trips != tracer->limits.trips || limits.steps != tracer->limits.steps ||
        !tracer->limits.waves) {
        tracer->limits = limits;
        choose_windows(tracer, NO_LOOP, limits.steps);
    }
    int waves = min_int(limits.waves, tracer->profile->grid.group_waves);
    RunOptions options = {.seed = random_hash(random_hash((uint64_t)group[0], (uint64_t)group[1]),
                                              (uint64_t)group[2]),
                          .allowance = ALLOWANCE_STEPS,
                          .limit = LIMIT_STEPS,
                          .traces = ARENA_ARRAY(arena, WaveTrace, waves),
                          .trace_arena = arena,
                          .scatter = limits.scatter,
                          .windows = tracer->windows,
                          .mean_trips = tracer->mean_trips};
    runner_run(tracer->runner, group, 0, waves, options);
    return options.traces;
}
