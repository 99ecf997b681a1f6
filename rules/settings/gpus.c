#include "rules/settings/gpus.h"

#include "gpus/names.h"
#include "support/string_list.h"

#include <math.h>
#include <stddef.h>
#include <string.h>

GpuList settings_gpu_list(Entry entry, GpuList own) {
    GpuList gpus = {0};
    Entries items = entry_items(entry);
    for (int i = 0; i < items.count; i++) {
        const char *name = entry_string(items.items[i]);
        if (name)
            gpus_add_named(entry.reader->arena, &gpus, name, own, entry_location(items.items[i]),
                           entry.reader->diagnostics);
    }
    return gpus;
}

typedef struct {
    const char *key;
    size_t offset;
    bool whole;
    double least, most;
} GpuFigure;

#define FIGURE(member, whole, least, most) {#member, offsetof(Gpu, member), whole, least, most}

static const GpuFigure FIGURES[] = {
    FIGURE(compute_units, true, 1, 4096),  FIGURE(core_mhz, false, 1, 1e5),
    FIGURE(memory_gbps, false, 0.1, 1e6),  FIGURE(memory_bus_bits, true, 64, 16384),
    FIGURE(texture_units, true, 1, 65536), FIGURE(rops, true, 1, 4096),
    FIGURE(l2_kib, true, 1, 1 << 20),      FIGURE(last_level_cache_mib, true, 0, 65536),
};

static void read_figure(Entry entry, Gpu *gpu) {
    StringList keys = strings_split(entry.reader->arena, "like name", " ");
    for (int i = 0; i < COUNT_OF(FIGURES); i++) {
        const GpuFigure *figure = &FIGURES[i];
        ARRAY_PUSH(entry.reader->arena, &keys, figure->key);
        if (strcmp(entry.key, figure->key) != 0)
            continue;
        double value = entry_number(entry, figure->least, figure->most);
        void *member = (char *)gpu + figure->offset;
        if (!figure->whole)
            *(double *)member = value;
        else if (value == floor(value))
            *(int *)member = (int)value;
        else if (!isnan(value))
            entry_error(entry, "'%s' takes a whole number", entry.key);
        return;
    }
    entry_unknown(entry, "key", keys);
}

static const Gpu *find_model(Entry entry, Entries members) {
    for (int i = 0; i < members.count; i++) {
        if (strcmp(members.items[i].key, "like") != 0)
            continue;
        GpuList gpus = settings_gpu_list(members.items[i], (GpuList){0});
        if (gpus.count > 1)
            entry_error(members.items[i], "'like' takes one GPU");
        return gpus.count == 1 ? gpus.items[0] : NULL;
    }
    entry_error(entry, "'%s' needs `like = \"ID\"`: the known GPU that it differs from", entry.key);
    return NULL;
}

static const Gpu *read_gpu(Entry entry) {
    Entries members = entry_members(entry);
    const Gpu *model = find_model(entry, members);
    if (!model)
        return NULL;
    Gpu *gpu = arena_copy(entry.reader->arena, model, sizeof *model);
    gpu->id = gpu->name = gpu->short_name = entry.key;
    for (int i = 0; i < members.count; i++) {
        if (strcmp(members.items[i].key, "name") == 0)
            gpu->name = gpu->short_name = entry_string(members.items[i]);
        else if (strcmp(members.items[i].key, "like") != 0)
            read_figure(members.items[i], gpu);
    }
    int together = generation_facts(gpu->generation)->compute_units_per_unit;
    if (gpu->compute_units % together)
        entry_error(entry, "this GPU's compute units come in groups of %d", together);
    // What each compute unit brings with it follows their number, unless it is given.
    if (!json_object_get(entry.value, "texture_units"))
        gpu->texture_units = model->texture_units * gpu->compute_units / model->compute_units;
    gpu->wavefront_pool = model->wavefront_pool * gpu->compute_units / model->compute_units;
    return gpu;
}

GpuList settings_custom_gpus(Entry entry) {
    GpuList gpus = {0};
    Entries members = entry_members(entry);
    for (int i = 0; i < members.count; i++) {
        Entry member = members.items[i];
        const Gpu *known = gpu_find(member.key);
        if (known)
            entry_error(member, "'%s' already names the %s; choose another id", member.key,
                        known->name);
        const Gpu *gpu = read_gpu(member);
        if (gpu)
            ARRAY_PUSH(entry.reader->arena, &gpus, gpu);
    }
    return gpus;
}
