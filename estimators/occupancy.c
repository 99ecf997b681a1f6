// How many wavefronts a compute unit holds. Each resource allows some number of whole groups, and
// the least of those fit.
#include "estimators/model.h"

#include "support/numbers.h"

#include <limits.h>
#include <math.h>

enum { MOST_SGPRS = 112, UNLIMITED = INT_MAX / MAX_GROUP_THREADS };

typedef struct {
    int of[RESOURCE_COUNT];
} Amounts;

const char *unit_name(const Gpu *gpu) {
    Arch arch = gpu->target.arch;
    return arch_is_vliw(arch) ? "SIMD" : arch == ARCH_RDNA ? "WGP" : "CU";
}

static int wave_slots(const Model *model) {
    return model->facts->simds_per_unit * model->facts->wave_slots;
}

static int group_waves(const Model *model, Amounts amounts) {
    return (int)divide_up(amounts.of[RESOURCE_GROUP_SIZE], model->gpu->target.wave_size);
}

static int unit_lds_bytes(const Model *model) {
    return model->gpu->lds_kib * 1024 * model->facts->compute_units_per_unit;
}

// What the hardware sets aside when a kernel takes this much.
static int allocated(const Model *model, Resource resource, int amount) {
    const Target *target = &model->gpu->target;
    if (resource == RESOURCE_GPRS)
        return (int)round_up(max_int(amount, 1), target_register_file(target).granule);
    if (resource == RESOURCE_SGPRS)
        return target_allocated_sgprs(target, amount);
    return (int)round_up(amount, model->facts->lds_granule_bytes);
}

static int groups_allowed(const Model *model, Amounts amounts, Resource resource) {
    const GenerationFacts *facts = model->facts;
    int waves = group_waves(model, amounts);
    int taken = allocated(model, resource, amounts.of[resource]);
    switch (resource) {
    case RESOURCE_GPRS:
        return target_register_file(&model->gpu->target).registers / taken * facts->simds_per_unit /
               waves;
    case RESOURCE_SGPRS:
        return facts->sgpr_file ? facts->sgpr_file / taken * facts->simds_per_unit / waves
                                : UNLIMITED;
    case RESOURCE_LDS:
        return taken ? unit_lds_bytes(model) / taken : UNLIMITED;
    default: {
        bool counted = !stage_is_graphics(model->work->program->kernel->stage) &&
                       (waves > 1 || arch_is_vliw(model->gpu->target.arch));
        return min_int(wave_slots(model) / waves, counted ? facts->groups_per_unit : UNLIMITED);
    }
    }
}

static int waves_that_fit(const Model *model, Amounts amounts) {
    int groups = UNLIMITED;
    for (Resource resource = 0; resource < RESOURCE_COUNT; resource++)
        groups = min_int(groups, groups_allowed(model, amounts, resource));
    return groups * group_waves(model, amounts);
}

// The amounts worth trying: `step`, twice that, and so on up to `most`, which is 0 if it is unused.
static void resource_range(const Model *model, Resource resource, int *step, int *most) {
    const Target *target = &model->gpu->target;
    bool graphics = stage_is_graphics(model->work->program->kernel->stage);
    switch (resource) {
    case RESOURCE_GPRS:
        *step = target_register_file(target).granule;
        *most = target_register_file(target).addressable;
        return;
    case RESOURCE_SGPRS:
        *step = max_int(model->facts->sgpr_granule, 1);
        *most = model->facts->sgpr_file ? MOST_SGPRS : 0;
        return;
    case RESOURCE_LDS:
        *step = max_int(model->facts->lds_granule_bytes, 32);
        *most = graphics ? 0 : target->max_lds_bytes;
        return;
    default:
        *step = target->wave_size;
        *most = graphics ? 0 : max_int(target->max_group_size, model->work->grid.group_threads);
    }
}

// Draws the resource's curve, and finds on it the nearest amount at which more wavefronts fit.
static void explore(const Model *model, Amounts amounts, Resource resource, ResourceUse *use) {
    int step, most, now = model->estimate->occupancy.waves;
    resource_range(model, resource, &step, &most);
    for (int amount = step; amount - step < most; amount += step) {
        amounts.of[resource] = amount;
        int waves = waves_that_fit(model, amounts);
        if (!use->curve.count || ARRAY_LAST(&use->curve).waves != waves)
            ARRAY_PUSH(model->work->arena, &use->curve, (OccupancyStep){amount - step + 1, waves});
        bool is_nearest = amount < use->amount || !use->shed_to;
        if (waves > now && is_nearest &&
            (amount < use->amount || resource == RESOURCE_GROUP_SIZE)) {
            use->shed_to = amount;
            use->waves_then = waves;
        }
    }
}

static void show_occupancy(Model *model) {
    static const char *const nouns[RESOURCE_COUNT] = {"GPRs", "SGPRs", "bytes of LDS",
                                                      "threads a group"};
    const Occupancy *occupancy = &model->estimate->occupancy;
    Arena *scratch = model->work->scratch;
    StringList allowed = {0}, advice = {0};
    for (Resource resource = 0; resource < RESOURCE_COUNT; resource++) {
        const ResourceUse *use = &occupancy->resources[resource];
        if (use->amount && use->curve.count)
            ARRAY_PUSH(
                scratch, &allowed,
                arena_printf(scratch, "%d %s allow %d", use->amount, nouns[resource], use->waves));
        if (use->limits && use->shed_to)
            ARRAY_PUSH(scratch, &advice,
                       arena_printf(scratch, "%d %s would allow %d", use->shed_to, nouns[resource],
                                    use->waves_then));
    }
    if (allowed.count)
        show_working(model, "occupancy.waves", "%s: %s a %s",
                     phrase_list(scratch, allowed, RESOURCE_COUNT),
                     phrase_count(scratch, occupancy->waves, "wavefront"), unit_name(model->gpu));
    show_working(model, "occupancy.percent", "%d ÷ %d wavefronts = %.3g%%", occupancy->waves,
                 occupancy->max_waves, occupancy->percent);
    if (advice.count)
        show_working(model, "occupancy.limited_by", "%s",
                     phrase_list(scratch, advice, RESOURCE_COUNT));
}

double groups_at_once(const Model *model, int unit_waves) {
    double waves = model->work->grid.group_waves, groups = model->units * floor(unit_waves / waves);
    int pool = model->gpu->wavefront_pool;
    return pool ? fmin(groups, floor(pool / waves)) : groups;
}

static void fill_gpu(Model *model) {
    const Grid *grid = &model->work->grid;
    double groups = groups_at_once(model, model->estimate->occupancy.waves);
    model->resident_groups = fmax(1, fmin(groups, grid->group_count));
    model->estimate->filled_share = fmin(1, grid->group_count / groups);
}

bool occupancy_find(Model *model, Diagnostics *diagnostics) {
    const Workload *work = model->work;
    const Program *program = work->program;
    Amounts amounts = {{program->gprs, program->sgprs, work->lds_bytes, work->grid.group_threads}};
    Occupancy *occupancy = &model->estimate->occupancy;
    occupancy->waves = waves_that_fit(model, amounts);
    if (occupancy->waves == 0)
        return diagnose(diagnostics, DIAGNOSTIC_UNSUPPORTED, program->kernel->location,
                        "a group of %d threads, with %d registers each and %d bytes of local "
                        "memory, doesn't fit in a %s",
                        work->grid.group_threads, program->gprs, work->lds_bytes,
                        unit_name(model->gpu));
    occupancy->max_waves = wave_slots(model);
    occupancy->simds = model->facts->simds_per_unit;
    occupancy->percent = 100.0 * occupancy->waves / occupancy->max_waves;
    int waves = work->grid.group_waves, most_groups = occupancy->max_waves / waves;
    for (Resource resource = 0; resource < RESOURCE_COUNT; resource++) {
        ResourceUse *use = &occupancy->resources[resource];
        int groups = groups_allowed(model, amounts, resource);
        use->amount = amounts.of[resource];
        use->waves = min_int(groups, most_groups) * waves;
        int plenty = resource == RESOURCE_GROUP_SIZE ? occupancy->max_waves : most_groups * waves;
        use->limits = use->waves == occupancy->waves && use->waves < plenty;
        explore(model, amounts, resource, use);
    }
    fill_gpu(model);
    show_occupancy(model);
    return true;
}
