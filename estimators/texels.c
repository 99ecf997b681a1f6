#include "estimators/texels.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

enum { USUAL_TEXEL_BYTES = 4, LARGEST_TEXEL_BITS = 128 };

// An anisotropic sample is taken to be two trilinear ones along the slope.
static const int FILTER_PASSES[] = {
    [FILTER_BILINEAR] = 1, [FILTER_TRILINEAR] = 2, [FILTER_ANISOTROPIC] = 4};

// The bits in "rgba16f", "R11G11B10_FLOAT", "rgb10_a2", "bc7" or "64"; 0 if it is no format.
static long format_bits(const char *format) {
    char *end;
    if (isdigit((unsigned char)*format)) {
        long bits = strtol(format, &end, 10);
        return *end ? 0 : bits;
    }
    if (!strncasecmp(format, "bc1", 3) || !strncasecmp(format, "bc4", 3) ||
        !strncasecmp(format, "dxt1", 4))
        return 4;
    if (strncasecmp(format, "bc", 2) == 0 || strncasecmp(format, "dxt", 3) == 0)
        return 8;
    long bits = 0;
    for (;;) {
        long channels = (long)strspn(format, "rgbadsxeRGBADSXE");
        if (channels == 0 || channels > 4 || !isdigit((unsigned char)format[channels]))
            return bits;
        long each = strtol(format + channels, &end, 10);
        if (each > 32)
            return 0;
        bits += channels * each;
        format = end + strspn(end, "fF");
        format += *format == '_';
    }
}

bool texel_formats_check(const Launch *launch, Diagnostics *diagnostics) {
    for (int i = 0; i < launch->texels.count; i++) {
        NamedValue texel = launch->texels.items[i];
        long bits = format_bits(texel.value);
        if (bits < 4 || bits > LARGEST_TEXEL_BITS || (bits % 8 && bits != 4))
            return diagnose(diagnostics, DIAGNOSTIC_ERROR, (Location){0},
                            "--texel %s=%s: not a format; write one like rgba8, rg16f, rgba32f or "
                            "bc7, or a texel's bits",
                            texel.name, texel.value);
    }
    return true;
}

static const char *format_for(const Launch *launch, const char *name) {
    const char *format = named_value(launch->texels, name);
    return format ? format : named_value(launch->texels, "all");
}

static double bytes_for(const Launch *launch, const char *name) {
    const char *format = format_for(launch, name);
    return format ? (double)format_bits(format) / 8 : USUAL_TEXEL_BYTES;
}

static bool is_colour_target(const Kernel *kernel, int output) {
    return kernel->stage == STAGE_PIXEL && kernel->outputs.items[output].kind == OUTPUT_COLOUR;
}

// An example of a name that --texel could set, or NULL if it sets all that matter.
static const char *first_unset_name(const Program *program, const Launch *launch) {
    const Kernel *kernel = program->kernel;
    for (int i = 0; i < program->instructions.count; i++) {
        const Instruction *instruction = &program->instructions.items[i];
        if (!(instruction->traits & TRAIT_IMAGE))
            continue;
        int argument = instruction->argument;
        const char *name = argument >= 0 ? kernel->arguments.items[argument].name : "all";
        if (!format_for(launch, name))
            return name;
    }
    for (int i = 0; i < kernel->outputs.count; i++)
        if (is_colour_target(kernel, i) && !format_for(launch, kernel->outputs.items[i].name))
            return kernel->outputs.items[i].name;
    return NULL;
}

TexelSizes texel_sizes_of(Arena *arena, const Program *program, const Launch *launch,
                          bool samples) {
    const Kernel *kernel = program->kernel;
    TexelSizes sizes = {.image_bytes = ARENA_ARRAY(arena, double, kernel->arguments.count),
                        .unnamed_bytes = bytes_for(launch, "all"),
                        .colour_bytes = ARENA_ARRAY(arena, double, kernel->outputs.count),
                        .filter = launch->filter};
    for (int i = 0; i < kernel->arguments.count; i++)
        sizes.image_bytes[i] = bytes_for(launch, kernel->arguments.items[i].name);
    for (int i = 0; i < kernel->outputs.count; i++)
        if (is_colour_target(kernel, i))
            sizes.colour_bytes[i] = bytes_for(launch, kernel->outputs.items[i].name);

    const char *unset = first_unset_name(program, launch);
    if (unset)
        guesses_add(arena, &sizes.guesses,
                    (Guess){GUESS_TEXEL, unset, .value = 8 * USUAL_TEXEL_BYTES});
    if (unset && samples && sizes.filter == FILTER_BILINEAR)
        guesses_add(arena, &sizes.guesses, (Guess){.kind = GUESS_FILTER});
    if (samples && sizes.filter == FILTER_ANISOTROPIC)
        guesses_add(arena, &sizes.guesses,
                    (Guess){GUESS_ANISOTROPY, .value = FILTER_PASSES[sizes.filter]});
    return sizes;
}

double texel_bytes(const TexelSizes *sizes, const Instruction *instruction) {
    return instruction->argument >= 0 ? sizes->image_bytes[instruction->argument]
                                      : sizes->unnamed_bytes;
}

double filter_passes(const TexelSizes *sizes, const Gpu *gpu, const Instruction *instruction) {
    if (!(instruction->traits & TRAIT_SAMPLES) || instruction->traits & TRAIT_GATHERS)
        return 1;
    double full_rate_bytes = gpu->target.arch == ARCH_RDNA ? 8 : 4;
    double passes = ceil(texel_bytes(sizes, instruction) / full_rate_bytes);
    bool one_level = instruction->traits & TRAIT_ONE_LEVEL;
    return passes * (one_level ? 1 : FILTER_PASSES[sizes->filter]);
}
