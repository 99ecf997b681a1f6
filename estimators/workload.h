// A program under a launch, as every GPU of its target sees it. Unless its name says otherwise, a
// figure in this folder is for one wavefront.
#pragma once

#include "estimators/frequencies.h"
#include "estimators/texels.h"

typedef struct {
    const Program *program;
    const Profile *profile;
    const Grid *grid;
    Frequencies frequencies;
    TexelSizes texels;
    double quad_efficiency; // 1 unless it is a pixel shader's
} Workload;

static inline double instruction_frequency(const Workload *work, int instruction) {
    return work->frequencies.mean[work->frequencies.block_of[instruction]];
}

static inline double instruction_lanes(const Workload *work, int instruction) {
    return work->frequencies.lanes[work->frequencies.block_of[instruction]];
}

// How often instructions run that have the unit and all of the traits.
static inline double instructions_run(const Workload *work, Unit unit, unsigned traits) {
    double count = 0;
    for (int i = 0; i < work->program->instructions.count; i++) {
        const Instruction *instruction = &work->program->instructions.items[i];
        if (instruction->unit == unit && (instruction->traits & traits) == traits)
            count += instruction_frequency(work, i);
    }
    return count;
}
