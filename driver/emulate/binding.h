// From the sizes and the --arg values that the user gave to a launch that the emulator takes.
#pragma once

#include "driver/options/options.h"
#include "isa/vliw/emulator/emulator.h"

typedef struct {
    VliwLaunch launch;
    ValueType *types; // what each buffer is printed as
} Binding;

// Sets the launch's sizes. What it had to choose is left in `diagnostics` as a note.
bool binding_set_sizes(Arena *arena, const Options *options, const Program *program,
                       const Launch *given, VliwLaunch *launch, Diagnostics *diagnostics);

// Sets its arguments and inputs, and reports every one that is wrong or missing. Of the names that
// the kernel lacks, those in `typed` are errors, while the project's settings may serve others.
bool binding_set_arguments(Arena *arena, const Kernel *kernel, const Launch *given,
                           NamedValues typed, Binding *binding, Diagnostics *diagnostics);

// "tex", or "tex[2]" in an array of images or samplers.
const char *element_name(Arena *arena, const Argument *argument, int element);

// Every component of a varying takes 32 bits, whatever it is declared as.
ValueType varying_type(const Varying *varying);
