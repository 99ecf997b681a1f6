// Each resource allows some number of whole groups, and the least of those fit.
#include "estimators/occupancy.h"

#include <limits.h>
#include <math.h>

enum { MOST_SGPRS = 112, UNLIMITED = INT_MAX / MAX_GROUP_THREADS };

typedef struct {
    int of[RESOURCE_COUNT];
} Amounts;

// The unit, as a kernel of one stage finds it.
typedef struct {
    const Gpu *gpu;
    const GenerationFacts *facts;
    bool is_graphics;
} Capacity;

int unit_count(const Gpu *gpu) {
    return gpu->compute_units / generation_facts(gpu->generation)->compute_units_per_unit;
}

const char *unit_name(const Gpu *gpu) {
    Arch arch = gpu->target.arch;
    return arch_is_vliw(arch) ? "SIMD" : arch == ARCH_RDNA ? "WGP" : "CU";
}

static int wave_slots(const Capacity *unit) {
    return unit->facts->simds_per_unit * unit->facts->wave_slots;
}

static int group_waves(const Capacity *unit, Amounts amounts) {
    return (int)divide_up(amounts.of[RESOURCE_GROUP_SIZE], unit->gpu->target.wave_size);
}

static int unit_lds_bytes(const Capacity *unit) {
    return unit->gpu->lds_kib * 1024 * unit->facts->compute_units_per_unit;
}

// What the hardware sets aside when a kernel takes this much.
static int allocated(const Capacity *unit, Resource resource, int amount) {
    const Target *target = &unit->gpu->target;
    if (resource == RESOURCE_GPRS)
        return (int)round_up(max_int(amount, 1), target_register_file(target).granule);
    if (resource == RESOURCE_SGPRS)
        return target_allocated_sgprs(target, amount);
    return (int)round_up(amount, unit->facts->lds_granule_bytes);
}

static int groups_allowed(const Capacity *unit, Amounts amounts, Resource resource) {
    const GenerationFacts *facts = unit->facts;
    int waves = group_waves(unit, amounts);
    int taken = allocated(unit, resource, amounts.of[resource]);
    switch (resource) {
    case RESOURCE_GPRS:
        return target_register_file(&unit->gpu->target).registers / taken * facts->simds_per_unit /
               waves;
    case RESOURCE_SGPRS:
        return facts->sgpr_file ? facts->sgpr_file / taken * facts->simds_per_unit / waves
                                : UNLIMITED;
    case RESOURCE_LDS:
        return taken ? unit_lds_bytes(unit) / taken : UNLIMITED;
    default: {
        bool counted = !unit->is_graphics && (waves > 1 || arch_is_vliw(unit->gpu->target.arch));
        return min_int(wave_slots(unit) / waves, counted ? facts->groups_per_unit : UNLIMITED);
    }
    }
}

static int waves_that_fit(const Capacity *unit, Amounts amounts) {
    int groups = UNLIMITED;
    for (Resource resource = 0; resource < RESOURCE_COUNT; resource++)
        groups = min_int(groups, groups_allowed(unit, amounts, resource));
    return groups * group_waves(unit, amounts);
}

// The amounts worth trying: `step`, twice that, and so on up to `most`, which is 0 if it is unused.
static void resource_range(const Capacity *unit, Amounts amounts, Resource resource, int *step,
                           int *most) {
    const Target *target = &unit->gpu->target;
    switch (resource) {
    case RESOURCE_GPRS:
        *step = target_register_file(target).granule;
        *most = target_register_file(target).addressable;
        return;
    case RESOURCE_SGPRS:
        *step = max_int(unit->facts->sgpr_granule, 1);
        *most = unit->facts->sgpr_file ? MOST_SGPRS : 0;
        return;
    case RESOURCE_LDS:
        *step = max_int(unit->facts->lds_granule_bytes, 32);
        *most = unit->is_graphics ? 0 : target->max_lds_bytes;
        return;
    default:
        *step = target->wave_size;
        *most = unit->is_graphics
                    ? 0
                    : max_int(target->max_group_size, amounts.of[RESOURCE_GROUP_SIZE]);
    }
}

// Draws the resource's curve, and finds on it the nearest amount at which more wavefronts fit.
static void explore(Arena *arena, const Capacity *unit, Amounts amounts, Resource resource,
                    ResourceUse *use) {
    int step, most, now = waves_that_fit(unit, amounts);
    resource_range(unit, amounts, resource, &step, &most);
    for (int amount = step; amount - step < most; amount += step) {
        amounts.of[resource] = amount;
        int waves = waves_that_fit(unit, amounts);
        if (!use->curve.count || ARRAY_LAST(&use->curve).waves != waves)
            ARRAY_PUSH(arena, &use->curve, (OccupancyStep){amount - step + 1, waves});
        bool is_nearest = amount < use->amount || !use->shed_to;
        if (waves > now && is_nearest &&
            (amount < use->amount || resource == RESOURCE_GROUP_SIZE)) {
            use->shed_to = amount;
            use->waves_then = waves;
        }
    }
}

// Where several resources hold the occupancy down, less of one gains nothing. Each must come down
// to where it alone would allow more.
static void shed_together(const Capacity *unit, Amounts amounts, Occupancy *occupancy) {
    Amounts shed = amounts;
    int limiting = 0;
    for (Resource resource = 0; resource < RESOURCE_GROUP_SIZE; resource++) {
        if (!occupancy->resources[resource].limits)
            continue;
        int step, most;
        resource_range(unit, amounts, resource, &step, &most);
        int *amount = &shed.of[resource];
        for (*amount = (*amount - 1) / step * step; *amount > 0; *amount -= step)
            if (groups_allowed(unit, shed, resource) > groups_allowed(unit, amounts, resource))
                break;
        limiting++;
    }
    int waves = waves_that_fit(unit, shed);
    for (Resource resource = 0; resource < RESOURCE_GROUP_SIZE; resource++) {
        ResourceUse *use = &occupancy->resources[resource];
        if (use->limits && limiting > 1 && waves > occupancy->waves) {
            use->shed_to = shed.of[resource];
            use->waves_then = waves;
        }
    }
}

Occupancy occupancy_of(Arena *arena, const Workload *work, const Gpu *gpu) {
    const Program *program = work->program;
    Capacity unit = {gpu, generation_facts(gpu->generation),
                     stage_is_graphics(program->kernel->stage)};
    Amounts amounts = {
        {program->gprs, program->sgprs, work->profile->lds_bytes, work->grid->group_threads}};
    Occupancy occupancy = {.waves = waves_that_fit(&unit, amounts),
                           .max_waves = wave_slots(&unit),
                           .simds = unit.facts->simds_per_unit};
    occupancy.percent = 100.0 * occupancy.waves / occupancy.max_waves;
    int waves = work->grid->group_waves, most_groups = occupancy.max_waves / waves;
    for (Resource resource = 0; resource < RESOURCE_COUNT; resource++) {
        ResourceUse *use = &occupancy.resources[resource];
        use->amount = amounts.of[resource];
        use->waves = min_int(groups_allowed(&unit, amounts, resource), most_groups) * waves;
        int plenty = resource == RESOURCE_GROUP_SIZE ? occupancy.max_waves : most_groups * waves;
        use->limits = use->waves == occupancy.waves && use->waves < plenty;
        explore(arena, &unit, amounts, resource, use);
    }
    shed_together(&unit, amounts, &occupancy);
    return occupancy;
}

double groups_at_once(const Grid *grid, const Gpu *gpu, int unit_waves) {
    int groups = unit_count(gpu) * (unit_waves / grid->group_waves);
    return gpu->wavefront_pool ? min_int(groups, gpu->wavefront_pool / grid->group_waves) : groups;
}

const char *resource_id(Resource resource) {
    static const char *const ids[RESOURCE_COUNT] = {"gprs", "sgprs", "lds", "group_size"};
    return ids[resource];
}
