// Fits operations into one bundle, under all of the hardware's rules.
#pragma once

#include "isa/vliw/compiler/pack/channels.h"
#include "isa/vliw/compiler/pack/pack.h"
#include "isa/vliw/compiler/variables/constants.h"

enum { MAX_CHOICES_IN_A_BUNDLE = 24 };

typedef struct {
    const ScheduleStep *previous; // NULL at a clause's start
    ConstantLines lines;          // the clause's, with this bundle's
    ScheduleStep step;
    const DagNode *nodes[VLIW_MAX_SLOTS];
    int slot_count;
    unsigned flags;
    BundleConstants constants;
    // The channels that this arrangement needs. They are chosen for good when the bundle is closed.
    ChannelChoice choices[MAX_CHOICES_IN_A_BUNDLE];
    int choice_count;
} OpenBundle;

// Adds the node, moving the others about if need be, and gives WHY_UNRECORDED. Or it gives the
// reason why the node doesn't fit, and leaves the bundle as it was.
VliwWhy bundle_add(OpenBundle *bundle, Channels *channels, const DagNode *node);

// Finds each slot's bank swizzle. Every value that is read has its channel.
bool bundle_find_bank_swizzles(ScheduleStep *step, const ScheduleStep *previous,
                               const OpGraph *graph);
