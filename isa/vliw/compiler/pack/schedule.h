// One attempt at a block: list scheduling, a bundle at a time.
#pragma once

#include "isa/vliw/compiler/pack/channels.h"
#include "isa/vliw/compiler/pack/pack.h"

typedef struct {
    // How far past the first operation that is left it may look. The block's own order needs few
    // registers, so this trades full bundles against them.
    int window;
    bool lazy;     // leave an operation that would take up a register while it has time to spare
    uint32_t seed; // of a disturbance to the priorities; 0 for none
} ScheduleStrategy;

typedef struct {
    ScheduleSteps steps;
    ChannelChoices choices; // already taken back from the graph
    int bundles, fetch_clauses, clauses;
    Pressure peak; // registers in each channel
    int unplaced;  // the most live values whose channel is still open
    Operation
        *unplaceable; // one that no bundle can hold as its words are; the rest then means nothing
} BlockSchedule;

BlockSchedule schedule_block(Arena *arena, OpGraph *graph, const SchedulingDag *dag,
                             const Pressure *elsewhere, ScheduleStrategy strategy, bool record_why);

// Fills in `peak` and `unplaced`, while the choices hold. `step_of` has each node's step.
void schedule_measure_pressure(Arena *arena, const OpGraph *graph, const SchedulingDag *dag,
                               const int *step_of, BlockSchedule *schedule);
