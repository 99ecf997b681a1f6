// What the kernel does with each of its inputs. That, and never its name, says what value to guess.
#pragma once

#include "isa/slice/slice.h"

// A later role outweighs an earlier one.
typedef enum {
    ROLE_NONE,         // it is only compared with constants or data, like a flag
    ROLE_OTHER,        // goes into an address in some other way
    ROLE_OFFSET,       // added to a position
    ROLE_MASK,         // cuts an index down
    ROLE_FACTOR,       // multiplies a position
    ROLE_STRIDE,       // likewise, in an address
    ROLE_STEP,         // of a loop's counter
    ROLE_COUNT,        // ends a loop
    ROLE_SHARED_COUNT, // ends a loop whose trips a group's threads share out
    ROLE_WIDTH,        // divides a position
    ROLE_BOUND,        // compared with the thread's position in the launch
    ROLE_LOWER_BOUND,  // the threads before it do nothing
} Role;

typedef struct {
    Role role;
    unsigned sources; // of what it bounds, or of the counter that it steps

    int factors;         // of a bound: the inputs that it takes to make it, as in width * height
    int position, bound; // and the slots that are compared
    int loop;            // that it ends, or NO_LOOP
    bool is_reach;       // of a window: it ends two nested loops, or both ends of one

    int stride_access;      // that it is a stride of, or -1
    int stride_rank;        // from 0 for the innermost
    double stride_bytes;    // that one unit of it comes to, but for
    uint64_t stride_inputs; // the other inputs that it is multiplied by
} InputRole;

typedef struct {
    InputRole inputs[TRACKED_INPUTS];
    uint64_t is_in_address;    // a bit for each
    int first_thread_tests[3]; // by dimension: an equality of the id that all work hangs on, or
                               // NO_SLOT
    bool *is_bounds_check;     // by block
} Roles;

Roles *roles_find(Arena *arena, const Slice *slice);
