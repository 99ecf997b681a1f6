#include "estimators/accesses.h"

#include <math.h>

bool interleaves_plainly(const Gpu *gpu) {
    return gpu->generation <= GENERATION_GCN4 && !gpu->shares_host_memory;
}

static double channels_reached(const Gpu *gpu, double resident_groups, const AccessProfile *access,
                               double *ideal) {
    int count = gpu_memory_channels(gpu);
    double groups = access->channels.step ? resident_groups : 1;
    // Threads that lie far apart could each have had a channel; those side by side could not.
    bool apart = isnan(access->stride) || fabs(access->stride) >= CHANNEL_INTERLEAVE_BYTES;
    *ideal = fmin(count, groups * (apart ? access->lines : 1));
    if (!interleaves_plainly(gpu) || count > CHANNEL_PERIOD)
        return *ideal;
    bool reached[CHANNEL_PERIOD] = {0};
    int channels = 0, step = (int)(access->channels.step % count);
    for (int run = 0; run < CHANNEL_PERIOD && channels < *ideal; run++) {
        if (!(access->channels.runs[run / 64] >> run % 64 & 1))
            continue;
        for (int group = 0; group < fmin(groups, count); group++) {
            channels += !reached[(run + group * step) % count];
            reached[(run + group * step) % count] = true;
        }
    }
    return channels ? fmin(channels, *ideal) : *ideal;
}

static Space space_of(const Instruction *instruction) {
    if (instruction->unit == UNIT_LDS)
        return SPACE_LOCAL;
    if (instruction->traits & TRAIT_SCRATCH)
        return SPACE_PRIVATE;
    return instruction->traits & TRAIT_IMAGE ? SPACE_IMAGE : SPACE_GLOBAL;
}

static AccessKind kind_of(const Instruction *instruction) {
    if (instruction->traits & TRAIT_ATOMIC)
        return ACCESS_ATOMIC;
    bool writes = instruction->unit == UNIT_WRITE || instruction->traits & TRAIT_WRITES;
    return writes ? ACCESS_WRITE : ACCESS_READ;
}

static void add_pattern(const Grid *grid, const Gpu *gpu, double resident_groups,
                        const AccessProfile *seen, Access *access) {
    access->space = seen->space;
    access->assumed = seen->assumed || (grid->local_assumed && grid->dimensions > 1);
    if (!seen->known)
        return;
    access->stride = seen->stride;
    if (seen->space == SPACE_LOCAL) {
        access->conflict = seen->conflict;
    } else if (seen->region >= 0) {
        access->lines = seen->lines;
        access->ideal_lines = seen->ideal_lines;
        access->channels = channels_reached(gpu, resident_groups, seen, &access->ideal_channels);
    }
}

static bool is_access(const Workload *work, const Instruction *instruction) {
    switch (instruction->unit) {
    case UNIT_FETCH: // not a derivative, which TeraScale also takes from the texture unit
        return instruction->bytes > 0 || instruction->traits & TRAIT_IMAGE;
    case UNIT_WRITE:
        return true;
    case UNIT_LDS: // not a shuffle or a pixel's parameter, which only pass through it
        return instruction->ir_access ||
               (!work->profile->slice && !(instruction->traits & TRAIT_SHUFFLES));
    case UNIT_SCALAR_MEMORY:
        return instruction->ir_access;
    default:
        return false;
    }
}

Accesses accesses_of(Arena *arena, const Workload *work, const Gpu *gpu, double resident_groups) {
    Accesses accesses = {0};
    for (int i = 0; i < work->program->instructions.count; i++) {
        const Instruction *instruction = &work->program->instructions.items[i];
        if (!is_access(work, instruction))
            continue;
        Access access = {.location = instruction->location,
                         .site = instruction->ir_access - 1,
                         .space = space_of(instruction),
                         .kind = kind_of(instruction),
                         .bytes = instruction->traits & TRAIT_IMAGE
                                      ? (int)ceil(texel_bytes(&work->texels, instruction))
                                      : instruction->bytes,
                         .frequency = instruction_frequency(work, i),
                         .lanes = instruction_lanes(work, i),
                         .stride = NAN,
                         .lines = NAN,
                         .ideal_lines = NAN,
                         .channels = NAN,
                         .ideal_channels = NAN,
                         .conflict = NAN};
        const AccessProfile *seen = profile_access(work->profile, instruction->ir_access);
        if (seen)
            add_pattern(work->grid, gpu, resident_groups, seen, &access);
        ARRAY_PUSH(arena, &accesses, access);
    }
    return accesses;
}
