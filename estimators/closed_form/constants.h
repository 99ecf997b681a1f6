// The constants of the expected time. None of them enters the ceiling. docs/model.md gives the
// source of each.
#pragma once

#include "gpus/gpus.h"

typedef struct {
    double alu_efficiency;    // of the peak rate, in a long run: issue gaps and a sagging clock
    double memory_efficiency; // of the peak bandwidth: refresh, and opening rows
    double lds_efficiency;    // of its peak rate
    double l1_clocks, l2_clocks, memory_clocks; // latency of a read that is served there
    double lds_clocks, scalar_clocks;           // likewise
    double cache_efficiency; // how large L2 acts, for the lines of wavefronts that take turns
} Constants;

const Constants *constants_of(Generation generation);

// How sharply the busiest unit sets the time: the p of a p-norm. With two units equally busy, each
// waits for the other at times, and the work takes 2^(1/p) times as long.
static const double OVERLAP_SHARPNESS = 5;
// Likewise between the busiest unit and a wavefront that does nothing but wait for its reads.
static const double HIDING_SHARPNESS = 2;

// How much longer memory takes over reads and writes in equal parts: its bus must turn round.
static const double TURNAROUND_COST = 0.08;

static const double START_SECONDS = 2e-6; // to fill the pipelines, and to drain them

static const double CLAUSE_SWITCH_CLOCKS = 40;
static const double BRANCH_CLOCKS = 12; // the mean of one that is taken and one that is not
static const double BARRIER_CLOCKS = 40;

// TeraScale: the clocks that one thread's store keeps a ROP busy.
static const double FAST_STORE_CLOCKS = 2, SLOW_STORE_CLOCKS = 12;

static const double ATOMIC_CLOCKS = 1;          // between two on one address
static const double LAST_LEVEL_CACHE_SPEED = 3; // times the memory's bandwidth
static const double UNITS_PER_DISPATCHER = 8;   // each starts 16 threads a clock
static const double DISPATCHED_THREADS_PER_CLOCK = 16;
