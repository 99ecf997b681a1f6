// Fits operations into one bundle, under all of the hardware's rules.
#pragma once

#include "isa/vliw/compiler/pack/channels.h"
#include "isa/vliw/compiler/pack/pack.h"
#include "isa/vliw/compiler/variables/constants.h"

enum { MAX_CHOICES_IN_A_BUNDLE = 24 };

typedef struct {
    const Step *previous; // NULL at a clause's start
    ConstantLines lines;  // the clause's, with this bundle's
    Step step;
    const Task *tasks[VLIW_MAX_SLOTS];
    int slot_count;
    unsigned flags;
    BundleConstants constants;
    // The channels that this arrangement needs. They are chosen for good when the bundle is closed.
    Choice choices[MAX_CHOICES_IN_A_BUNDLE];
    int choice_count;
} Bundle;

// Adds the task, moving the others about if need be, and gives WHY_UNRECORDED. Or it gives the
// reason why the task doesn't fit, and leaves the bundle as it was.
VliwWhy bundle_add(Bundle *bundle, Channels *channels, const Task *task);

// Finds each slot's bank swizzle. Every value that is read has its channel.
bool bundle_find_swizzles(Step *step, const Step *previous, const Graph *graph);
