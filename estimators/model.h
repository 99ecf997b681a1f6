// What the steps of estimate.c hand to each other. A Workload holds for every GPU of a target, and
// a Model for one of them. Unless its name says otherwise, a figure is for one wavefront.
#pragma once

#include "estimators/constants.h"
#include "estimators/estimate.h"
#include "estimators/phrases.h"

// How often the blocks of the listing run.
typedef struct {
    FlowGraph graph;
    double *frequency, *lanes; // by block
    double *longest_frequency; // by block, in the wavefront that has most to do
    double *trips;             // by loop
    int *block_of;             // by instruction
} Flow;

typedef struct {
    Arena *arena;   // for what an Estimate points at
    Arena *scratch; // for the rest
    const Program *program;
    const Launch *launch;
    Grid grid;
    int lds_bytes;
    int *texel_bytes;     // by argument
    int *colour_bytes;    // by output: of a pixel in that target, or 0 if it is not a colour
    const Profile *probe; // NULL for a listing
    Flow flow;
    Guesses guesses;
} Workload;

// The work that an instruction gives each unit: clocks of one compute unit, at the peak rate.
typedef struct {
    double clocks[LIMIT_COUNT];
    double side_clocks;     // RDNA's transcendental unit
    double conflict_clocks; // the part of the LDS's that bank conflicts cause
} Cost;

// Bytes, for the whole launch.
typedef struct {
    double needed;        // from memory and to it, if the caches do all that they can
    double read, written; // likewise, as expected
    double uncached;      // the part of those two that TeraScale's caches are not allowed to save
    double scratch;       // the part that is scratch
    double crowding;      // what they seem to grow by, when they reach only some of the channels
    double past_l2_read, past_l2_written;
    double past_l1, past_l1_read;
    double requested_read;
    double transferred; // between the host and the GPU
} Traffic;

// One wavefront's clocks from start to end, with the compute unit to itself.
typedef enum {
    DELAY_ISSUE,
    DELAY_DEPENDENCY,
    DELAY_MEMORY,
    DELAY_LDS,
    DELAY_CONTROL,
    DELAY_BARRIER,
    DELAY_COUNT,
} Delay;

// What a wavefront keeps busy. Those before DEMAND_MEMORY belong to a compute unit, and the rest to
// the whole chip.
typedef enum {
    DEMAND_ALU,
    DEMAND_SALU,
    DEMAND_TEXTURE,
    DEMAND_LDS,
    DEMAND_MEMORY,
    DEMAND_LAST_CACHE,
    DEMAND_L2,
    DEMAND_STORE_PATH,
    DEMAND_ATOMICS,
    DEMAND_EXPORT,
    DEMAND_DISPATCH,
    DEMAND_COUNT,
} Demand;

// The groups that the GPU holds at one time, from their start to their end.
typedef struct {
    double clocks;
    double demands[DEMAND_COUNT]; // of all its wavefronts
    Demand busiest;
    double busy_clocks;  // what it would take by the demands alone
    double alone_clocks; // and by one wavefront's delays alone
} Round;

typedef struct {
    double seconds;
    double even_seconds; // if the groups could be shared out evenly, and started at once
    double tail;         // how many times as long the longest wavefront makes it
    double rounds;       // how often the busiest unit is filled; the last may be a part
    double round_waves;  // that it holds in the first of them
    Round round;         // that one
} Schedule;

typedef struct {
    double demands[DEMAND_COUNT], delays[DELAY_COUNT]; // clocks
    double longest_clocks;    // the sum of the delays of the wavefront that has most to do
    double slow_stores;       // on TeraScale's complete path
    double memory_efficiency; // for this mix of reads and writes
    Schedule schedule;
} Timing;

typedef struct {
    const Workload *work;
    const Gpu *gpu;
    const GenerationFacts *facts;
    const Constants *constants;
    Estimate *estimate;
    double hertz;
    double units;           // that occupancy is counted for
    double resident_groups; // on the whole GPU, when it is as full as this launch makes it
    Cost *costs;            // by instruction, for one run
    Cost total;             // weighed by the frequencies
    Traffic traffic;
    Timing timing;
} Model;

static inline double instruction_frequency(const Workload *work, int instruction) {
    return work->flow.frequency[work->flow.block_of[instruction]];
}

static inline double quad_efficiency(const Workload *work) {
    bool given = work->program->kernel->stage == STAGE_PIXEL && work->launch->quad_efficiency > 0;
    return given ? work->launch->quad_efficiency : 1;
}

static inline double share_of(double part, double whole) {
    return whole > 0 ? part / whole : 0;
}

// estimate.c
void assume(Workload *work, Guess guess);
void show_working(Model *model, const char *field, const char *format, ...) PRINTF_LIKE(3, 4);

// texels.c
bool texels_choose(Workload *work, Diagnostics *diagnostics);
int texel_bytes_of(const Workload *work, const Instruction *instruction);
double filter_passes(const Model *model, const Instruction *instruction);

// flow.c
void flow_find(Workload *work);
// The least and the most that a wavefront can spend, given what one run of each block costs.
void flow_extremes(const Workload *work, const double *block_costs, double *least, double *most);
// For a listing, whose loops no probe has seen.
void flow_describe_loops(Model *model);
// How often instructions run that have the unit and all of the traits.
double flow_count(const Workload *work, Unit unit, unsigned traits);

// occupancy.c
bool occupancy_find(Model *model, Diagnostics *diagnostics);
double groups_at_once(const Model *model, int unit_waves); // on the whole GPU
const char *unit_name(const Gpu *gpu);                     // "SIMD", "CU", "WGP"

// costs.c
StaticCounts count_instructions(const Program *program);
bool starts_bundle(const Program *program, int instruction);
void costs_find(Model *model);
void cost_add(Cost *sum, const Cost *cost, double times);

// traffic.c
void traffic_find(Model *model);

// accesses.c
void accesses_describe(Model *model);
double channels_reached(const Model *model, const AccessProfile *access, double *ideal);

// latency.c
void latency_find(Model *model);
// How long the texture unit is busy with an instruction: with its addresses, or with its lines.
double texture_clocks(const Model *model, int instruction);

// ceiling.c, shares.c, timing.c, reason.c and counters.c
void ceiling_find(Model *model);
void shares_find(Model *model);
void timing_find(Model *model);
const char *demand_name(Demand demand); // "the ALU"
const char *reason_find(const Model *model);
void counters_find(Model *model);
