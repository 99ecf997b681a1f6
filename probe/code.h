// A slice together with all that one launch says of it.
#pragma once

#include "probe/profile.h"

#include <math.h>

typedef struct {
    uint64_t bits;
    bool is_known, is_guessed;
} FixedValue;

typedef struct {
    Arena *arena, *profile_arena;
    const Kernel *kernel;
    const Slice *slice;
    const Grid *grid;
    Profile *profile;
    FixedValue *fixed;    // by slot, for constants, sizes and inputs
    double *given_shares; // by block: --taken, or NAN
    double *given_trips;  // by loop: of its own, by --trips; or NAN
} Code;

// The arguments that are neither given nor guessed are unknown, like data.
bool code_set_inputs(Code *code, Diagnostics *diagnostics);

// `missed_inputs` are those that a guessed branch or loop depends on.
void code_state_inputs(const Code *code, uint64_t missed_inputs);

bool origin_is_guessed(const Code *code, Dependence origin);

static inline void code_note_guess(const Code *code, Guess guess) {
    guesses_add(code->profile_arena, &code->profile->guesses, guess);
}

// The trips of a loop that may be unrolled, when the source's makes so many.
static inline double own_trips(const SliceLoop *loop, double trips) {
    return loop->is_remainder ? fmod(round(trips), loop->unroll_factor)
                              : floor(round(trips) / loop->unroll_factor);
}
