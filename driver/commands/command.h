// What every command looks like to main(), and how it says how things went.
#pragma once

#include "driver/options/options.h"

// From best to worst. A run's outcome is the worst of its parts'.
typedef enum {
    OUTCOME_PASSED,
    OUTCOME_FLAGGED,    // a finding at the level of --fail-on, a broken budget or a regression
    OUTCOME_BAD_INPUT,  // wrong usage, or an input that can't be read or compiled
    OUTCOME_GAVE_UP,    // a limit was hit, or an internal fault
    OUTCOME_OF_PROGRAM, // plus the status, 1 to 255, with which a profiled program failed
} Outcome;

// main() prints what a command leaves in `diagnostics`, and counts it in the outcome.
typedef Outcome CommandFunction(Arena *arena, const Options *options, Diagnostics *diagnostics);

CommandFunction command_analyze, command_check, command_emulate, command_pack, command_lesson,
    command_sweep, command_diff, command_profile, command_gpus, command_lsp;

static inline Outcome outcome_worse(Outcome a, Outcome b) {
    return a > b ? a : b;
}

Outcome outcome_of_diagnostics(const Diagnostics *diagnostics);

// What a chip lacks is bad input only for a kernel that was analysed on no GPU.
Outcome outcome_of_analysis(const Analysis *analysis, Severity fail_on);

// For the commands that write text, JSON or CSV: refuses any other format.
bool format_is_tabular(const Options *options, Diagnostics *diagnostics);
