// The bytes that get past each cache. The probe says who had a line before, and how long ago; this
// asks whether a cache of a given size, shared by the resident wavefronts, would still hold it.
#include "estimators/closed_form/model.h"

#include <math.h>

// Addresses that span more than the first have wrapped round. A buffer whose size can't be told
// from its addresses is taken to be no larger than the second.
static const double WRAPPED_SPAN_BYTES = 0x1p40, UNKNOWN_BUFFER_BYTES = 0x1p32;

typedef struct {
    double bytes;
    double waves;      // that take turns in it
    double trip_waves; // that do between one trip of a wavefront's loop and the next
    double groups;     // that run side by side and may share its lines
    bool serves_chip;  // else one compute unit, which neighbouring groups don't land on
} CacheUse;

// The bytes that one access asks for in the whole launch.
static double requested_bytes(const Model *model, const AccessProfile *access) {
    return access->frequency * access->pieces * access->lines * model->facts->l1_line_bytes *
           model->work->grid->wave_count;
}

// Under least-recently-used replacement hits would stop dead; wavefronts out of step soften that.
static double miss_share(double working_set_bytes, double cache_bytes) {
    double held = share_of(cache_bytes, working_set_bytes);
    return working_set_bytes <= cache_bytes ? 0 : 1 - held * held;
}

// By who shares a line, the chance that this wavefront is the one to bring it into the cache.
static void find_first_misses(const Model *model, CacheUse cache, double misses[SHARING_COUNT]) {
    const Grid *grid = model->work->grid;
    const Profile *profile = model->work->profile;
    double across = 1, down = 1;
    if (cache.serves_chip) {
        double row_groups = (double)grid->groups[0], rows = grid->group_count / row_groups;
        double row_bytes = 0;
        for (int i = 0; i < profile->accesses.count; i++) {
            const AccessProfile *access = &profile->accesses.items[i];
            row_bytes += requested_bytes(model, access) / rows *
                         (access->first_use[SHARED_WITH_NONE] + access->first_use[SHARED_ALONG_Y]);
        }
        across = fmin(row_groups, cache.groups);
        down = row_bytes <= cache.bytes ? rows : fmax(1, cache.groups / row_groups);
    }
    misses[SHARED_WITH_NONE] = 1;
    misses[SHARED_ALONG_X] = 1 / across;
    misses[SHARED_ALONG_Y] = 1 / down;
    misses[SHARED_ALONG_BOTH] = 1 / (across * down);
    misses[SHARED_IN_GROUP] = 0;
}

// Bytes that are new to the wavefront, and the part of those that are new to the cache as well.
typedef struct {
    double first, missed;
} FirstUse;

// Fills in, by access, the bytes that miss the cache.
static void find_misses(const Model *model, CacheUse cache, double *missed) {
    const Profile *profile = model->work->profile;
    double first_misses[SHARING_COUNT];
    find_first_misses(model, cache, first_misses);
    FirstUse all = {0}, *regions = ARENA_ARRAY(model->scratch, FirstUse, profile->regions.count);
    for (int i = 0; i < profile->accesses.count; i++) {
        const AccessProfile *access = &profile->accesses.items[i];
        missed[i] = 0;
        if (access->region < 0)
            continue;
        for (Sharing sharing = 0; sharing < SHARING_COUNT; sharing++) {
            double bytes = requested_bytes(model, access) * access->first_use[sharing];
            regions[access->region].first += bytes;
            missed[i] += bytes * first_misses[sharing];
        }
        regions[access->region].missed += missed[i];
    }
    // Sharing between groups that are not neighbours shows as more misses than the region has
    // bytes.
    double *kept = ARENA_ARRAY(model->scratch, double, profile->regions.count), span = 0;
    for (int r = 0; r < profile->regions.count; r++) {
        const RegionProfile *region = &profile->regions.items[r];
        double copies = cache.serves_chip ? 1 : model->gpu->compute_units;
        bool stays = (cache.serves_chip ? region->group_bytes : region->bytes) <= cache.bytes;
        kept[r] = stays ? fmin(1, share_of(region->bytes * copies, regions[r].missed)) : 1;
        all.first += regions[r].first;
        all.missed += regions[r].missed * kept[r];
        span += region->bytes;
    }
    // The bytes that enter the cache while one wavefront asks for one line.
    double line = model->facts->l1_line_bytes, unshared = share_of(all.missed, all.first);
    double pressure = line * fmax(1, cache.waves * unshared);
    double trip_pressure = line * fmax(1, cache.trip_waves * unshared);
    for (int i = 0; i < profile->accesses.count; i++) {
        const AccessProfile *access = &profile->accesses.items[i];
        if (access->region < 0)
            continue;
        int r = access->region;
        double own = share_of(regions[r].missed * kept[r], regions[r].first), lost = 0;
        for (int k = 0; k < REUSE_BUCKETS; k++) {
            Reuse reuse = access->reuse[k];
            lost += (reuse.share - reuse.carried) *
                    miss_share(fmin(span, reuse.distance_lines * pressure), cache.bytes);
            lost += reuse.carried *
                    miss_share(fmin(span, reuse.distance_lines * trip_pressure), cache.bytes);
        }
        missed[i] = missed[i] * kept[r] + requested_bytes(model, access) * lost * own;
    }
}

typedef struct {
    CacheUse l1, l2, last, ideal;
} Caches;

static Caches caches_of(const Model *model) {
    const Gpu *gpu = model->gpu;
    double groups = model->resident_groups, waves = groups * model->work->grid->group_waves;
    double l2_bytes = gpu->l2_kib * 1024.0, more_bytes = gpu->last_level_cache_mib * 1048576.0;
    double acting_bytes = l2_bytes * model->constants->cache_efficiency;
    double busy_units = fmin(groups, gpu->compute_units);
    return (Caches){
        .l1 = {gpu->l1_kib * 1024.0, waves / busy_units, waves / busy_units, 1, false},
        .l2 = {acting_bytes, waves, waves, groups, true},
        .last = {acting_bytes + more_bytes, waves, waves, groups, true},
        // At best a compute unit lets one wavefront finish a trip at a time, and the
        // others are on average halfway through their lines.
        .ideal = {l2_bytes + more_bytes, busy_units, fmax(busy_units, waves / 2), groups, true}};
}

// What some of the launch's requests come to at each level.
typedef struct {
    double requested, past_l1, past_l2, past_last, needed;
} Levels;

static Levels uncached_levels(double bytes) {
    return (Levels){bytes, bytes, bytes, bytes, bytes};
}

static void add_read(Traffic *traffic, Levels levels) {
    traffic->requested_read += levels.requested;
    traffic->past_l1_read += levels.past_l1;
    traffic->past_l1 += levels.past_l1;
    traffic->past_l2_read += levels.past_l2;
    traffic->read += levels.past_last;
    traffic->needed += levels.needed;
}

static void add_write(Traffic *traffic, Levels levels) {
    traffic->past_l1 += levels.requested; // the first cache writes through
    traffic->past_l2_written += levels.past_l2;
    traffic->written += levels.past_last;
    traffic->needed += levels.needed;
}

// TeraScale caches only what it knows that nothing writes.
static bool bypasses_caches(const Model *model, const AccessProfile *access) {
    const Workload *work = model->work;
    int argument = work->profile->regions.items[access->region].argument;
    if (!arch_is_vliw(model->gpu->target.arch) || access->space != SPACE_GLOBAL ||
        access->kind == ACCESS_ATOMIC)
        return false;
    return access->kind == ACCESS_WRITE ||
           (argument >= 0 && !work->program->kernel->arguments.items[argument].read_only);
}

static void add_buffers(Model *model, Caches caches) {
    const Profile *profile = model->work->profile;
    Traffic *traffic = &model->traffic;
    int count = profile->accesses.count;
    const CacheUse each[] = {caches.l1, caches.l2, caches.last, caches.ideal};
    double *missed[COUNT_OF(each)];
    for (int level = 0; level < COUNT_OF(each); level++) {
        missed[level] = ARENA_ARRAY(model->scratch, double, count);
        find_misses(model, each[level], missed[level]);
    }
    double *touched = ARENA_ARRAY(model->scratch, double, profile->regions.count);
    for (int i = 0; i < count; i++) {
        const AccessProfile *access = &profile->accesses.items[i];
        if (access->region < 0)
            continue;
        Levels levels = {requested_bytes(model, access), missed[0][i], missed[1][i], missed[2][i],
                         fmin(missed[2][i], missed[3][i])};
        if (bypasses_caches(model, access)) {
            traffic->uncached += access->kind == ACCESS_READ ? levels.requested - levels.needed : 0;
            levels.past_l1 = levels.past_l2 = levels.past_last = levels.requested;
        }
        if (access->kind != ACCESS_WRITE)
            add_read(traffic, levels);
        if (access->kind != ACCESS_READ)
            add_write(traffic, levels);
        double ideal,
            channels = channels_reached(model->gpu, model->resident_groups, access, &ideal);
        if (channels < ideal)
            traffic->crowding += levels.past_last * (ideal / channels - 1);
        touched[access->region] += levels.needed;
    }
    for (int r = 0; r < profile->regions.count; r++) {
        const RegionProfile *region = &profile->regions.items[r];
        if (region->argument >= 0)
            traffic->transferred += region->bytes < WRAPPED_SPAN_BYTES
                                        ? region->bytes
                                        : fmin(touched[r], UNKNOWN_BUFFER_BYTES);
    }
}

static void add_scratch(Model *model, Caches caches, const Instruction *instruction, double bytes) {
    double wave_bytes = (double)model->work->program->scratch_bytes * model->work->grid->wave_size;
    bool cached = !arch_is_vliw(model->gpu->target.arch);
    Levels levels = {bytes, bytes * miss_share(wave_bytes * caches.l1.waves, caches.l1.bytes),
                     bytes * miss_share(wave_bytes * caches.l2.waves, caches.l2.bytes),
                     bytes * miss_share(wave_bytes * caches.last.waves, caches.last.bytes),
                     // All the resident wavefronts hold theirs from start to end.
                     bytes * miss_share(wave_bytes * caches.last.waves, caches.ideal.bytes)};
    levels.needed = fmin(levels.needed, levels.past_last);
    if (!cached)
        levels = uncached_levels(bytes);
    model->traffic.scratch += levels.past_last;
    (instruction->unit == UNIT_FETCH ? add_read : add_write)(&model->traffic, levels);
}

// Neighbouring threads read neighbouring texels, so however many taps a thread takes of an image,
// about one texel comes from memory for each. `unread` is the share of that still to be counted.
static void add_image_read(Model *model, double texel_bytes, double runs, double *unread) {
    double fresh = fmin(runs, *unread), threads = model->work->grid->thread_count;
    *unread -= fresh;
    Levels levels = uncached_levels(fresh * texel_bytes * threads);
    levels.requested = runs * texel_bytes * threads;
    add_read(&model->traffic, levels);
    model->traffic.transferred += levels.needed;
}

// Outside a vertex shader, the only fetch of TeraScale's that the IR lacks is an atomic's result.
static bool is_unseen(const Workload *work, const Instruction *instruction) {
    const Program *program = work->program;
    bool collects_result = work->profile->slice && arch_is_vliw(program->target.arch) &&
                           instruction->unit == UNIT_FETCH &&
                           program->kernel->stage != STAGE_VERTEX;
    return !collects_result && !profile_access(work->profile, instruction->ir_access);
}

// Images, scratch, and what the probe has not seen, which is taken to be side by side.
static void add_other_instructions(Model *model, Caches caches) {
    const Workload *work = model->work;
    int images = work->program->kernel->arguments.count + 1; // the first is any unnamed one
    double *unread = ARENA_ARRAY(model->scratch, double, images);
    for (int i = 0; i < images; i++)
        unread[i] = 1;
    for (int i = 0; i < work->program->instructions.count; i++) {
        const Instruction *instruction = &work->program->instructions.items[i];
        if (instruction->unit != UNIT_FETCH && instruction->unit != UNIT_WRITE)
            continue;
        double threads = instruction_frequency(work, i) *
                         work->frequencies.lanes[work->frequencies.block_of[i]] *
                         work->grid->wave_count;
        bool image = instruction->traits & TRAIT_IMAGE, reads = instruction->unit == UNIT_FETCH;
        double bytes = image ? texel_bytes(&work->texels, instruction) : instruction->bytes;
        if (instruction->traits & TRAIT_SCRATCH) {
            add_scratch(model, caches, instruction, threads * bytes);
        } else if (image && reads) {
            add_image_read(model, bytes, threads / work->grid->thread_count,
                           &unread[instruction->argument + 1]);
        } else if (image || is_unseen(work, instruction)) {
            (reads ? add_read : add_write)(&model->traffic, uncached_levels(threads * bytes));
            model->traffic.transferred += threads * bytes;
        }
    }
}

static void add_colour_targets(Model *model) {
    const Workload *work = model->work;
    double bytes = 0;
    for (int i = 0; i < work->program->kernel->outputs.count; i++)
        bytes += work->texels.colour_bytes[i];
    if (!work->profile->slice) // a listing declares no outputs
        bytes = 4 * instructions_run(work, UNIT_EXPORT, TRAIT_COLOUR);
    add_write(&model->traffic, uncached_levels(bytes * work->grid->thread_count));
}

Traffic traffic_of(Arena *scratch, const Workload *work, const Gpu *gpu, double resident_groups) {
    Model model = {scratch,
                   work,
                   gpu,
                   generation_facts(gpu->generation),
                   constants_of(gpu->generation),
                   .resident_groups = resident_groups};
    Caches caches = caches_of(&model);
    if (work->profile->slice)
        add_buffers(&model, caches);
    add_other_instructions(&model, caches);
    add_colour_targets(&model);
    return model.traffic;
}
