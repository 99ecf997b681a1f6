// Shares the ALU's time, and the expected time, out among instructions, source lines, loops and
// branches.
#pragma once

#include "estimators/costs.h"

typedef struct {
    double frequency;  // runs for each wavefront
    double clocks;     // of ALU time for each wavefront, over all those runs
    double share;      // of the ALU cost; a bundle's is split among its slots
    double time_share; // of the expected time, with the waits for it
} InstructionWeight;

typedef struct {
    Location location;
    double share; // of the ALU cost
    int live;
    double time_share;
} LineCost;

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

typedef ARRAY(LineCost) LineCosts;
typedef ARRAY(Loop) Loops;
typedef ARRAY(Branch) Branches;

// One for each of the program's instructions.
InstructionWeight *weigh_instructions(Arena *arena, const Workload *work, const Gpu *gpu,
                                      const Costs *costs, const double *time_shares);

LineCosts weigh_lines(Arena *arena, Arena *scratch, const Program *program,
                      const InstructionWeight *weights);
Loops weigh_loops(Arena *arena, Arena *scratch, const Workload *work, const Costs *costs,
                  const InstructionWeight *weights);
Branches weigh_branches(Arena *arena, Arena *scratch, const Workload *work,
                        const InstructionWeight *weights);
