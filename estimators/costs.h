// Counts the listing's instructions, and prices each in clocks of the unit that runs it.
#pragma once

#include "estimators/workload.h"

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

// The work that an instruction gives each unit: clocks of one compute unit, at the peak rate.
typedef struct {
    double clocks[LIMIT_COUNT];
    double side_clocks;     // RDNA's transcendental unit
    double conflict_clocks; // the part of the LDS's that bank conflicts cause
} UnitClocks;

typedef struct {
    UnitClocks *each; // by instruction, for one run
    UnitClocks total; // weighed by the frequencies
} Costs;

StaticCounts count_instructions(const Program *program);
Costs costs_of(Arena *arena, const Workload *work, const Gpu *gpu);

bool starts_bundle(const Program *program, int instruction);
void unit_clocks_add(UnitClocks *sum, const UnitClocks *part, double times);
int simds_per_compute_unit(const Gpu *gpu);
const char *limit_id(Limit limit); // "alu"
