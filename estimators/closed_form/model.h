// What the formulas of this folder hand to each other.
#pragma once

#include "estimators/closed_form/closed_form.h"
#include "estimators/closed_form/constants.h"
#include "support/figures.h"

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
} Rounds;

typedef struct {
    double demands[DEMAND_COUNT], delays[DELAY_COUNT]; // clocks
    double longest_clocks;    // the sum of the delays of the wavefront that has most to do
    double slow_stores;       // on TeraScale's complete path
    double memory_efficiency; // for this mix of reads and writes
    Rounds schedule;
} Timing;

typedef struct {
    Arena *scratch;
    const Workload *work;
    const Gpu *gpu;
    const GenerationFacts *facts;
    const Constants *constants;
    double hertz, units, resident_groups;
    const UnitClocks *costs;
    UnitClocks total;
    const Occupancy *occupancy;
    Accesses accesses;
    Traffic traffic;
    Timing timing;
    double seconds, ceiling_seconds;
} Model;

void latency_find(Model *model);
// How long the texture unit is busy with an instruction: with its addresses, or with its lines.
double texture_clocks(const Model *model, int instruction);
const char *demand_name(Demand demand); // "the ALU"
const char *reason_find(const Model *model);
