// A line that the typical group shares with its neighbour along some dimension is taken to be
// shared by that whole row of groups. The lines that are left, times the groups, are those that the
// launch touches; but never more than fit between an access's lowest address and its highest.
#include "probe/measure/footprint.h"

#include "probe/trace.h"
#include "support/map.h"

#include <stdlib.h>

enum {
    LINE_BYTES = 64,    // the least that any of the chips moves to or from memory
    WINDOW_TRIPS = 16,  // walk through a line of words
    GROUP_STEPS = 1200, // for all the wavefronts of a group
    CHANNEL_RUNS = 16,  // of an access's runs count as under way at once
    TYPICAL = 3,        // after the dimensions, which stand for the neighbours along them
};

typedef struct {
    unsigned groups; // a bit for each that touched it
    uint64_t bytes;  // likewise, in the typical group
} TouchedLine;

typedef struct {
    uint64_t first_address[TYPICAL + 1]; // by group; 0 if that never made it
    double lanes, new_lines;             // in the typical group, the second shared out

    int wave, wave_runs;
} AccessFootprint;

typedef struct {
    double requested_bytes, distinct_bytes; // by the typical group
    ChannelPattern channels;
} RegionFootprint;

typedef struct {
    Arena *arena;
    Profile *profile;
    Map line_index;
    ARRAY(TouchedLine) lines;
    AccessFootprint *accesses;
    RegionFootprint *regions;
} Footprint;

// How far the access moves from a neighbour to the typical group; 0 if one never made it.
static uint64_t bytes_from(const AccessFootprint *access, int dimension) {
    uint64_t other = access->first_address[dimension], own = access->first_address[TYPICAL];
    return !other ? 0 : own > other ? own - other : other - own;
}

// The typical group's share of a line that these groups touch.
static double share_of_line(const Grid *grid, const AccessFootprint *access, unsigned groups) {
    double share = 1;
    for (int d = 0; d < 3; d++) {
        uint64_t shift = bytes_from(access, d);
        // Where groups lie less than a line apart, it is chance whether these two are in one.
        if (shift > 0 && shift < LINE_BYTES)
            share *= (double)shift / LINE_BYTES;
        else if (groups >> d & 1)
            share /= (double)grid->groups[d];
    }
    return share;
}

static TouchedLine *line_at(Footprint *footprint, int region, uint64_t line) {
    uint64_t key = 2 * line + footprint->profile->regions.items[region].written;
    int index = map_get(&footprint->line_index, key);
    if (index == MAP_ABSENT) {
        index = footprint->lines.count;
        map_put(&footprint->line_index, key, index);
        ARRAY_PUSH(footprint->arena, &footprint->lines, (TouchedLine){0});
    }
    return &footprint->lines.items[index];
}

static void touch_lines(Footprint *footprint, const TraceAccess *traced, int group, double weight) {
    const AccessProfile *access = profile_access(footprint->profile, traced->ir_access);
    AccessFootprint *own = &footprint->accesses[traced->ir_access - 1];
    TouchedLine *line = NULL;
    uint64_t latest = 0;
    FOR_EACH_LANE(lane, traced->lanes) {
        uint64_t at = traced->addresses[lane];
        for (int left = access->bytes, part; left > 0; left -= part, at += (uint64_t)part) {
            part = min_int(left, LINE_BYTES - (int)(at % LINE_BYTES));
            if (!line || at / LINE_BYTES != latest) {
                line = line_at(footprint, access->region, latest = at / LINE_BYTES);

                if (group == TYPICAL && !(line->groups >> TYPICAL))
                    own->new_lines +=
                        weight * share_of_line(&footprint->profile->grid, own, line->groups);
                line->groups |= 1U << group;
            }
            uint64_t bytes = group == TYPICAL ? width_mask(part) << at % LINE_BYTES : 0;
            footprint->regions[access->region].distinct_bytes +=
                __builtin_popcountll(bytes & ~line->bytes);
            line->bytes |= bytes;
        }
    }
}

static void note_typical(Footprint *footprint, const TraceAccess *traced, int wave, double weight) {
    const AccessProfile *access = profile_access(footprint->profile, traced->ir_access);
    AccessFootprint *own = &footprint->accesses[traced->ir_access - 1];
    RegionFootprint *region = &footprint->regions[access->region];
    own->lanes += weight * lane_count(traced->lanes);
    own->wave_runs = own->wave == wave ? own->wave_runs + 1 : 1;
    own->wave = wave;
    region->requested_bytes += lane_count(traced->lanes) * access->bytes;
    FOR_EACH_LANE(lane, own->wave_runs <= CHANNEL_RUNS && !traced->is_guessed ? traced->lanes : 0) {
        uint64_t run = traced->addresses[lane] / CHANNEL_INTERLEAVE_BYTES % CHANNEL_PERIOD;
        region->channels.runs[run / 64] |= index_bit((int)run);
    }
}

static void take_trace(Footprint *footprint, const WaveTrace *trace, int group, int wave) {
    for (int k = 0; k < trace->steps.count; k++) {
        const TraceStep *step = &trace->steps.items[k];
        for (int i = step->first_access; i < step->first_access + step->access_count; i++) {
            const TraceAccess *traced = &trace->accesses.items[i];
            if (profile_access(footprint->profile, traced->ir_access)->region < 0)
                continue;
            uint64_t *first = &footprint->accesses[traced->ir_access - 1].first_address[group];
            *first = *first ? *first : traced->addresses[first_lane(traced->lanes)];
            touch_lines(footprint, traced, group, step->weight);
            if (group == TYPICAL)
                note_typical(footprint, traced, wave, step->weight);
        }
    }
}

// Every wavefront of a group must reach each barrier as often as the first does.
static void compare_barriers(Arena *arena, const Profile *profile, const WaveTrace *traces,
                             BlockNotes *blocks) {
    int count = profile->slice->graph.node_count;
    double *first = NULL;
    for (int wave = 0; wave < profile->grid.group_waves && traces[wave].steps.count; wave++) {
        double *runs = ARENA_ARRAY(arena, double, count);
        for (int k = 0; k < traces[wave].steps.count; k++)
            runs[traces[wave].steps.items[k].ir_block - 1] += traces[wave].steps.items[k].weight;
        first = first ? first : runs;
        for (int block = 0; block < count; block++)
            blocks[block].barrier_diverges |=
                fabs(runs[block] - first[block]) > 0.5 + 0.25 * runs[block];
    }
}

// From one group to the next, in runs; 1 where they don't keep in step with the runs.
static int64_t channel_step(const Grid *grid, const AccessFootprint *access) {
    int dimension = grid->groups[0] > 1 ? 0 : grid->groups[1] > 1 ? 1 : 2;
    uint64_t bytes = bytes_from(access, dimension);
    if (grid->group_count == 1)
        return 0;
    return !access->first_address[dimension] || bytes % CHANNEL_INTERLEAVE_BYTES
               ? 1
               : (int64_t)(bytes / CHANNEL_INTERLEAVE_BYTES);
}

static double whole_lines_bytes(AddressRange range) {
    return range_bytes(range) > 0
               ? (ceil((double)range.high / LINE_BYTES) - floor((double)range.low / LINE_BYTES)) *
                     LINE_BYTES
               : 0;
}

static int by_low_end(const void *a, const void *b) {
    int64_t first = ((const AddressRange *)a)->low, second = ((const AddressRange *)b)->low;
    return (first > second) - (first < second);
}

static double bytes_covered(AddressRange *ranges, int count) {
    qsort(ranges, (size_t)count, sizeof *ranges, by_low_end);
    double bytes = 0;
    AddressRange joined = EMPTY_RANGE;
    for (int i = 0; i < count; i++) {
        if (range_bytes(joined) > 0 && (double)ranges[i].low >= (double)joined.high + LINE_BYTES) {
            bytes += whole_lines_bytes(joined);
            joined = EMPTY_RANGE;
        }
        range_widen(&joined, ranges[i]);
    }
    return bytes + whole_lines_bytes(joined);
}

// The bytes of the lines that an access is the first to touch, in the whole launch.
static double new_bytes(const Profile *profile, const AccessProfile *access,
                        const AccessFootprint *own) {
    double runs = access->frequency * profile->grid.wave_count;
    if (own->lanes == 0)
        return runs * access->lines * LINE_BYTES;
    return runs * access->lanes * own->new_lines / own->lanes * LINE_BYTES;
}

static void conclude_region(Footprint *footprint, const Patterns *patterns, int index) {
    Profile *profile = footprint->profile;
    RegionProfile *region = &profile->regions.items[index];
    const RegionFootprint *own = &footprint->regions[index];
    AddressRange *ranges = ARENA_ARRAY(footprint->arena, AddressRange, profile->accesses.count),
                 whole = EMPTY_RANGE;
    int count = 0;
    double touched = 0;
    for (int i = 0; i < profile->accesses.count; i++) {
        AccessProfile *access = &profile->accesses.items[i];
        if (access->region != index || access->frequency == 0)
            continue;
        ranges[count++] = patterns->accesses[i].range;
        range_widen(&whole, patterns->accesses[i].range);
        touched += fmin(new_bytes(profile, access, &footprint->accesses[i]),
                        whole_lines_bytes(patterns->accesses[i].range));
        if (footprint->accesses[i].lanes > 0 && !patterns->accesses[i].is_guessed) {
            access->channels = own->channels;
            access->channels.step = channel_step(&profile->grid, &footprint->accesses[i]);
        }
    }
    region->bytes = range_bytes(whole);
    region->lowest_address =
        (uint64_t)profile->plan->contents[profile->slice->regions.items[index].object].base +
        (uint64_t)(region->bytes > 0 ? whole.low : 0);
    region->compulsory_bytes = fmin(touched, bytes_covered(ranges, count));
    region->group_reuse = own->distinct_bytes > 0 ? own->requested_bytes / own->distinct_bytes : 1;
}

void footprint_find(Profile *profile, const Patterns *patterns, BlockNotes *blocks) {
    Arena *arena = arena_create();
    const Grid *grid = &profile->grid;
    Footprint footprint = {arena, profile, .line_index = {.arena = arena},
                           .accesses = ARENA_ARRAY(arena, AccessFootprint, profile->accesses.count),
                           .regions = ARENA_ARRAY(arena, RegionFootprint, profile->regions.count)};
    Tracer *tracer = tracer_create(arena, profile);
    TraceLimits limits = {grid->group_waves, WINDOW_TRIPS, GROUP_STEPS / grid->group_waves, 1};
    for (int group = 0; group <= TYPICAL; group++) {
        int64_t place[3];
        memcpy(place, profile->typical_group, sizeof place);
        if (group < TYPICAL && (grid->groups[group] == 1 || !profile->regions.count))
            continue;
        if (group < TYPICAL)
            place[group] += place[group] > 0 ? -1 : 1;
        const WaveTrace *traces = trace_group(tracer, arena, place, limits);
        for (int wave = 0; wave < grid->group_waves; wave++)
            take_trace(&footprint, &traces[wave], group, wave);
        if (group == TYPICAL)
            compare_barriers(arena, profile, traces, blocks);
    }
    for (int i = 0; i < profile->regions.count; i++)
        conclude_region(&footprint, patterns, i);
    arena_destroy(arena);
}
