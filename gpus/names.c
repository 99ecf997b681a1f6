#include "gpus/names.h"

#include "support/nearest.h"

#include <string.h>
#include <strings.h>

bool gpu_list_has(GpuList gpus, const Gpu *gpu) {
    for (int i = 0; i < gpus.count; i++)
        if (gpus.items[i] == gpu)
            return true;
    return false;
}

StringList arch_ids(Arena *arena) {
    StringList ids = {0};
    for (Arch arch = 0; arch < ARCH_COUNT; arch++)
        ARRAY_PUSH(arena, &ids, arch_id(arch));
    return ids;
}

static GpuList gpus_named(Arena *arena, const char *name, GpuList own) {
    GpuList gpus = {0};
    for (int i = 0; i < own.count; i++)
        if (strcasecmp(own.items[i]->id, name) == 0)
            ARRAY_PUSH(arena, &gpus, own.items[i]);
    if (gpus.count)
        return gpus;
    for (Arch arch = 0; arch < ARCH_COUNT; arch++)
        if (strcasecmp(arch_id(arch), name) == 0)
            return gpus_of_arch(arena, arch);
    if (strcasecmp(name, "all") == 0)
        for (int i = 0; i < gpu_count(); i++)
            ARRAY_PUSH(arena, &gpus, gpu_at(i));
    else if (*name && gpu_find(name))
        ARRAY_PUSH(arena, &gpus, gpu_find(name));
    return gpus;
}

// The card with a name, in any of its spellings, that is nearest to the one typed.
static const Gpu *nearest_gpu(Arena *arena, const char *typed, GpuList own) {
    GpuList cards = gpus_named(arena, "all", (GpuList){0});
    for (int i = 0; i < own.count; i++)
        ARRAY_PUSH(arena, &cards, own.items[i]);
    StringList names = {0};
    GpuList owners = {0};
    for (int i = 0; i < cards.count; i++) {
        const Gpu *gpu = cards.items[i];
        const char *spellings[] = {gpu->id,
                                   gpu->id + strcspn(gpu->id, "0123456789"),
                                   gpu->name,
                                   gpu->short_name,
                                   gpu->chip,
                                   gpu->target.name,
                                   gpu->alias ? gpu->alias : gpu->id};
        for (int j = 0; j < COUNT_OF(spellings); j++) {
            ARRAY_PUSH(arena, &names, spellings[j]);
            ARRAY_PUSH(arena, &owners, gpu);
        }
    }
    const char *nearest = nearest_name(typed, names);
    for (int i = 0; nearest && i < names.count; i++)
        if (names.items[i] == nearest)
            return owners.items[i];
    return NULL;
}

bool gpus_add_named(Arena *arena, GpuList *list, const char *name, GpuList own, Location location,
                    Diagnostics *diagnostics) {
    GpuList gpus = gpus_named(arena, name, own);
    for (int i = 0; i < gpus.count; i++)
        if (!gpu_list_has(*list, gpus.items[i]))
            ARRAY_PUSH(arena, list, gpus.items[i]);
    if (gpus.count)
        return true;
    const Gpu *nearest = nearest_gpu(arena, name, own);
    return diagnose(diagnostics, DIAGNOSTIC_ERROR, location,
                    "unknown GPU '%s'%s 'kanalyze gpus' lists them", name,
                    nearest ? arena_printf(arena, "; did you mean '%s'?", nearest->id) : ";");
}
