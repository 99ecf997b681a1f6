// Why the packer did what it did. It is kept beside the finished program for teaching; nothing in
// it bears on what the program computes.
#pragma once

#include "support/array.h"

#include <stdbool.h>

// Why an operation is not in a bundle, and so why a slot is empty.
typedef enum {
    WHY_UNRECORDED,   // the slot is filled, or the program was read from a listing
    WHY_DEPENDENCY,   // all that is left waits for a result
    WHY_CLAUSE_END,   // nothing is left before the next fetch, store, branch or barrier
    WHY_NEEDS_T,      // what is ready runs only in t, which is taken
    WHY_NEEDS_VECTOR, // what is ready can't run in t
    WHY_NEEDS_SLOTS,  // what is ready takes several slots, or slot x
    WHY_CHANNEL,      // its result must land in a channel whose slot is taken
    WHY_READ_PORTS,
    WHY_LITERALS,
    WHY_CONSTANTS,
    WHY_EXCLUSIVE, // one LDS operation, one predicate or kills; a barrier stands alone
    WHY_REGISTER_PRESSURE,
    WHY_BUNDLE_FULL, // of a passed-over operation only
    WHY_COUNT,
} VliwWhy;

typedef struct {
    int operation; // its id
    VliwWhy why;
} VliwPassedOver;

typedef struct {
    VliwWhy empty[5];                  // by slot
    ARRAY(VliwPassedOver) passed_over; // ready, and not chosen; the most urgent first
} VliwBundleReasons;

typedef struct {
    int id;        // from 1; the slots of one operation share it; 0 for a NOP, or unrecorded
    int inputs[8]; // the ids of the operations whose results it reads; a 0 ends them
    bool critical; // on a longest chain of its clause
} VliwOpReasons;

typedef enum {
    BOUND_CHAIN,     // the longest chain of dependent operations
    BOUND_SLOTS,     // the operations over the slots of a bundle
    BOUND_T_SLOT,    // the operations that only t can run
    BOUND_EXCLUSIVE, // the operations of which a bundle holds one
    BOUND_COUNT,
} VliwBoundKind;

// The sum, over the scheduling regions, of the highest of each one's bounds.
typedef struct {
    int bundles;
    int set_by[BOUND_COUNT]; // how many of those bundles each kind of bound accounts for
} VliwLowerBound;
