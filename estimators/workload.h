// A program under a launch, as every GPU of its target sees it. Unless its name says otherwise, a
// figure in this folder is for one wavefront.
#pragma once

#include "estimators/frequencies.h"
#include "estimators/texels.h"

// A change to an access, to ask what the time would be if it behaved better.
typedef enum {
    AS_WRITTEN,
    AS_COALESCED, // the threads point side by side
    AS_CONFLICT_FREE,
    AS_SPREAD_OVER_CHANNELS,
    AS_UNCONTENDED, // no two threads' atomics share an address
    AS_FROM_LDS,
} AccessEdit;

typedef struct {
    const Program *program;
    const Profile *profile;
    const Grid *grid;
    Frequencies frequencies;
    TexelSizes texels;
    double quad_efficiency;  // 1 unless it is a pixel shader's
    const AccessEdit *edits; // by the profile's accesses; NULL if there are none
} Workload;

static inline AccessEdit access_edit(const Workload *work, const Instruction *instruction) {
    return work->edits && instruction->ir_access ? work->edits[instruction->ir_access - 1]
                                                 : AS_WRITTEN;
}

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
