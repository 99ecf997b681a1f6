// A Program, a launch and a GPU to the figures that the reports print. NAN stands for a figure that
// doesn't apply or can't be known.
#pragma once

#include "probe/profile.h"

// As the listing has them, each counted once.
typedef struct {
    int alu, alu_ops, salu, fetch, write, lds_ops;
    double packing;
} StaticCounts;

typedef enum {
    LIMIT_ALU,
    LIMIT_SALU,
    LIMIT_FETCH,
    LIMIT_WRITE,
    LIMIT_LDS,
    LIMIT_BANDWIDTH,
    LIMIT_INTERPOLATION,
    LIMIT_EXPORT,
    LIMIT_COUNT,
} Limit;

typedef struct {
    double limits[LIMIT_COUNT]; // threads a second; NAN for a unit that is not used
    Limit bottleneck;
    double threads_per_second, threads_per_clock;
    double cycles_min, cycles_avg, cycles_max;
    double alu_tex_ratio;
} Ceiling;

typedef enum {
    RESOURCE_GPRS,
    RESOURCE_SGPRS,
    RESOURCE_LDS,
    RESOURCE_GROUP_SIZE,
    RESOURCE_COUNT,
} Resource;

// From `amount` of a resource on, and with the others as they are, this many wavefronts fit.
typedef struct {
    int amount, waves;
} OccupancyStep;

typedef struct {
    int amount;     // what the kernel takes
    int waves;      // what this resource alone allows
    bool limits;    // it is among those that hold the occupancy down
    int shed_to;    // the amount at which more wavefronts would fit; 0 if there is none
    int waves_then; // how many
    ARRAY(OccupancyStep) curve;
} ResourceUse;

typedef struct {
    int waves, max_waves; // for one compute unit
    int simds;            // in that unit
    double percent;
    ResourceUse resources[RESOURCE_COUNT];
} Occupancy;

typedef struct {
    Location location;
    Space space;
    AccessKind kind;
    int bytes;             // for one thread
    double frequency;      // runs for each wavefront
    double stride;         // bytes between neighbouring threads
    double lines;          // cache lines that a wavefront touches
    double ideal_lines;    // if its threads' bytes were side by side
    double channels;       // memory channels that the resident wavefronts reach at once
    double ideal_channels; // if they were spread as well as they can be
    double conflict;       // n-way, in local memory
    bool assumed;          // the pattern rests on a guessed launch or argument
} Access;

typedef struct {
    Location location;
    double trips;
    bool assumed;
    double alu_share;      // of the kernel's ALU cost
    double overhead_share; // of the loop's own cost: its counter and branch
} Loop;

typedef struct {
    Location location;
    double taken;           // the share of the threads that reach it
    double divergent_share; // of the wavefronts that reach it: those that go both ways
    double wasted_share;    // of the kernel's ALU cost: the lanes that idle under it
    bool assumed;
    Location barrier; // one that only some threads of a group reach because of it; else line 0
} Branch;

typedef struct {
    Location location;
    double share; // of the ALU cost
    int live;
} LineCost;

typedef struct {
    double frequency; // runs for each wavefront
    double clocks;    // of ALU time for each wavefront, over all those runs
    double share;     // of the ALU cost; a bundle's is split among its slots
} InstructionWeight;

typedef struct {
    const char *name; // rcprof's
    double value;
} Counter;

// The arithmetic behind a figure, with this kernel's numbers, for --explain.
typedef struct {
    const char *field; // as in JSON: "limits.alu"
    const char *text;
} Working;

// The kernel's point on a roofline plot, and the roof.
typedef struct {
    double operations_per_thread, bytes_per_thread;
    double peak_operations_per_second, peak_bytes_per_second;
} Roofline;

typedef struct {
    StaticCounts counts;
    Ceiling ceiling;
    Occupancy occupancy;
    int lds_bytes; // with what --arg sized
    int64_t global[3], local[3];
    bool global_assumed, local_assumed;
    double filled_share; // of the wavefronts that the GPU could hold at once
    double seconds, ceiling_seconds, launch_seconds, transfer_seconds;
    double full_quad_seconds; // a pixel shader's `seconds` at a quad efficiency of 1
    double
        full_occupancy_seconds; // `seconds` if the compute units held all the wavefronts they can
    const char *reason;
    Roofline roofline;
    ARRAY(Counter) counters;
    ARRAY(Access) accesses;
    ARRAY(Loop) loops;
    ARRAY(Branch) branches;
    ARRAY(LineCost) lines;
    InstructionWeight *weights; // one for each of the program's instructions
    Guesses guesses;            // the profile's included
    ARRAY(Working) workings;
} Estimate;

// One Estimate for each GPU, all of which the profile serves. An entry is NULL, with the reason in
// `diagnostics`, if the launch can't run.
Estimate **estimate(Arena *arena, const Program *program, const Profile *profile, GpuList gpus,
                    Diagnostics *diagnostics);

const char *limit_id(Limit limit);          // "alu"
const char *resource_id(Resource resource); // "gprs"
