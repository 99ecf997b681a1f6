// The sizes of texels and of colour targets, which no shader declares, and what filtering costs.
#pragma once

#include "probe/profile.h"

typedef struct {
    double *image_bytes;  // by argument
    double unnamed_bytes; // of an image that is no argument
    double *colour_bytes; // by output: of a pixel in that target, or 0 if it is not a colour
    Filter filter;
    Guesses guesses;
} TexelSizes;

// Returns false, with the reason in `diagnostics`, if a --texel names no format.
bool texel_formats_check(const Launch *launch, Diagnostics *diagnostics);

// `samples` says whether any instruction that runs goes through a sampler.
TexelSizes texel_sizes_of(Arena *arena, const Program *program, const Launch *launch, bool samples);

double texel_bytes(const TexelSizes *sizes, const Instruction *instruction);

// How many times a fetch passes through the bilinear filter.
double filter_passes(const TexelSizes *sizes, const Gpu *gpu, const Instruction *instruction);
