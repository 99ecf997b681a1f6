// The sizes of texels and of colour targets, which no shader declares, and what filtering costs.
#include "estimators/model.h"

#include "support/numbers.h"
#include "support/string_list.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { USUAL_TEXEL_BYTES = 4, LARGEST_TEXEL_BITS = 128 };

static const struct {
    const char *name;
    int passes; // of the bilinear filter
} FILTERS[] = {
    [FILTER_BILINEAR] = {"bilinear", 1},
    [FILTER_TRILINEAR] = {"trilinear", 2},
    [FILTER_ANISOTROPIC] = {"anisotropic", 4}, // two trilinear samples along the slope
};

// The bits in "rgba16f", "R11G11B10_FLOAT", "rgb10_a2", "bc7" or "64"; 0 if it is no format.
static long format_bits(const char *format) {
    char *end;
    if (isdigit((unsigned char)*format)) {
        long bits = strtol(format, &end, 10);
        return *end ? 0 : bits;
    }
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

static bool check_formats(const Workload *work, Diagnostics *diagnostics) {
    for (int i = 0; i < work->launch->texels.count; i++) {
        NamedValue texel = work->launch->texels.items[i];
        long bits = format_bits(texel.value);
        if (bits < 8 || bits > LARGEST_TEXEL_BITS || bits % 8)
            return diagnose(diagnostics, DIAGNOSTIC_ERROR, (Location){0},
                            "--texel %s=%s: not a format; write one like rgba8, rg16f, rgba32f or "
                            "bc7, or a texel's bits",
                            texel.name, texel.value);
    }
    return true;
}

static int bytes_for(const Workload *work, const char *name, bool *assumed) {
    const char *format = named_value(work->launch->texels, name);
    if (!format)
        format = named_value(work->launch->texels, "all");
    *assumed = !format;
    return format ? (int)format_bits(format) / 8 : USUAL_TEXEL_BYTES;
}

int texel_bytes_of(const Workload *work, const Instruction *instruction) {
    bool assumed;
    return instruction->argument >= 0 ? work->texel_bytes[instruction->argument]
                                      : bytes_for(work, "all", &assumed);
}

static const char *image_name(const Kernel *kernel, const Instruction *instruction) {
    return instruction->argument >= 0 ? kernel->arguments.items[instruction->argument].name : "all";
}

// An example of a name that --texel could set, or NULL if it sets all that matter.
static const char *first_unset_name(const Workload *work) {
    const Kernel *kernel = work->program->kernel;
    bool assumed = false;
    for (int i = 0; i < work->program->instructions.count; i++) {
        const Instruction *instruction = &work->program->instructions.items[i];
        if (instruction->traits & TRAIT_IMAGE)
            bytes_for(work, image_name(kernel, instruction), &assumed);
        if (assumed)
            return image_name(kernel, instruction);
    }
    for (int i = 0; i < kernel->outputs.count; i++) {
        if (work->colour_bytes[i])
            bytes_for(work, kernel->outputs.items[i].name, &assumed);
        if (assumed)
            return kernel->outputs.items[i].name;
    }
    return NULL;
}

bool texels_choose(Workload *work, Diagnostics *diagnostics) {
    const Kernel *kernel = work->program->kernel;
    if (!check_formats(work, diagnostics))
        return false;
    bool assumed;
    work->texel_bytes = ARENA_ARRAY(work->scratch, int, kernel->arguments.count);
    for (int i = 0; i < kernel->arguments.count; i++)
        work->texel_bytes[i] = bytes_for(work, kernel->arguments.items[i].name, &assumed);
    work->colour_bytes = ARENA_ARRAY(work->scratch, int, kernel->outputs.count);
    for (int i = 0; i < kernel->outputs.count; i++)
        if (kernel->stage == STAGE_PIXEL && kernel->outputs.items[i].kind == OUTPUT_COLOUR)
            work->colour_bytes[i] = bytes_for(work, kernel->outputs.items[i].name, &assumed);

    const char *unset = first_unset_name(work);
    Filter filter = work->launch->filter;
    bool samples = flow_count(work, UNIT_FETCH, TRAIT_SAMPLES) > 0;
    if (unset)
        assume(work, (Guess){GUESS_TEXEL, unset, .value = 32});
    if (unset && samples && filter == FILTER_BILINEAR)
        assume(work, (Guess){.kind = GUESS_FILTER});
    if (samples && filter == FILTER_ANISOTROPIC)
        assume(work, (Guess){GUESS_ANISOTROPY, .value = FILTERS[filter].passes});
    return true;
}

static bool mnemonic_has(const Instruction *instruction, const char *vliw, const char *gcn) {
    return strstr(instruction->mnemonic, vliw) || strstr(instruction->mnemonic, gcn);
}

double filter_passes(const Model *model, const Instruction *instruction) {
    if (!(instruction->traits & TRAIT_SAMPLES) || mnemonic_has(instruction, "GATHER", "gather"))
        return 1;
    double full_rate_bytes = model->gpu->target.arch == ARCH_RDNA ? 8 : 4;
    double passes = ceil(texel_bytes_of(model->work, instruction) / full_rate_bytes);
    bool one_level = mnemonic_has(instruction, "_LZ", "_lz");
    return passes * (one_level ? 1 : FILTERS[model->work->launch->filter].passes);
}
