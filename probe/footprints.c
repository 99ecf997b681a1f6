// What an access's addresses come to: their stride, the cache lines, banks and channels that they
// fall in, and for one group of the launch, the subject, who has had each line before.
#include "probe/addresses.h"

#include "support/map.h"

#include <math.h>
#include <stdlib.h>

enum {
    PIECE_BYTES = 16,
    CHANNEL_RUNS = 16,    // of an access's runs count as under way at once
    FALLBACK_RUNS = 2,    // are measured outside the subject, in case that never gets to the access
    MOST_LINES = 1 << 18, // that are remembered
};

// Sums over an access's runs.
typedef struct {
    double weight, lines, ideal_lines, conflict, unknown;
    int widest; // the most lanes that `stride` was seen over
    double stride;
    double requests, first_use[SHARING_COUNT];
    Reuse reuse[REUSE_BUCKETS];
} Pattern;

typedef struct {
    Pattern pattern;
    bool from_subject;
    double runs, lanes;
    int fallback_runs;
    int wave_serial, wave_runs;
    uint64_t first_address[TRACE_SUBJECT + 1]; // in each traced group; 0 if it never ran
} SiteTally;

typedef struct {
    uint64_t low, high;
} AddressRange;

typedef struct {
    AddressRange whole, group;
    double unknown_bytes; // that addresses which depend on data can range over
    ChannelPattern channels;
} RegionTally;

typedef struct {
    int wave_serial;
    unsigned traces; // a bit for each Trace that has touched it
    double clock;
    long trip;
} TracedCacheLine;

typedef struct Footprints {
    SiteTally *sites;
    RegionTally *regions;
    Map line_index;
    ARRAY(TracedCacheLine) lines;
    double clock, new_lines; // the present wavefront's requests, and its different lines
    int sites_reached;
} Footprints;

Footprints *footprints_create(const Code *code) {
    Footprints *footprints = ARENA_NEW(code->arena, Footprints);
    footprints->sites = ARENA_ARRAY(code->arena, SiteTally, code->slice->accesses.count);
    footprints->regions = ARENA_ARRAY(code->arena, RegionTally, code->profile->regions.count);
    footprints->line_index.arena = code->arena;
    for (int i = 0; i < code->profile->regions.count; i++)
        footprints->regions[i].whole.low = footprints->regions[i].group.low = UINT64_MAX;
    return footprints;
}

void footprints_start_wave(Wavefront *wave) {
    wave->footprints->clock = wave->footprints->new_lines = 0;
    wave->footprints->sites_reached = 0;
}

int footprints_sites_reached(const Wavefront *wave) {
    return wave->footprints->sites_reached;
}

double footprints_new_lines(const Wavefront *wave) {
    return wave->footprints->new_lines;
}

void footprints_skip(Wavefront *wave, double lines) {
    wave->footprints->clock += lines;
    wave->footprints->new_lines += lines;
}

static void trace_line(Wavefront *wave, Pattern *pattern, uint64_t key) {
    Footprints *footprints = wave->footprints;
    int index = map_get(&footprints->line_index, key);
    if (index == MAP_ABSENT && footprints->lines.count < MOST_LINES) {
        index = footprints->lines.count;
        map_put(&footprints->line_index, key, index);
        ARRAY_PUSH(wave->code->arena, &footprints->lines, (TracedCacheLine){0});
    }
    TracedCacheLine unremembered = {0},
                    *line = index == MAP_ABSENT ? &unremembered : &footprints->lines.items[index];
    double weight = wave->trace == TRACE_SUBJECT ? wave->trace_weight : 0;
    pattern->requests += weight;
    if (line->wave_serial == wave->serial) {
        double distance = fmin(footprints->clock - line->clock, footprints->new_lines);
        Reuse *reuse = &pattern->reuse[min_int(ilogb(distance + 1), REUSE_BUCKETS - 1)];
        reuse->share += weight;
        reuse->distance_lines += weight * distance;
        reuse->carried += line->trip != wave->trips ? weight : 0;
    } else {
        bool along_x = line->traces >> TRACE_ALONG_X & 1,
             along_y = line->traces >> TRACE_ALONG_Y & 1;
        Sharing sharing = line->traces >> TRACE_SUBJECT & 1 ? SHARED_IN_GROUP
                          : along_x && along_y              ? SHARED_ALONG_BOTH
                          : along_x                         ? SHARED_ALONG_X
                          : along_y                         ? SHARED_ALONG_Y
                                                            : SHARED_WITH_NONE;
        pattern->first_use[sharing] += weight;
        footprints->new_lines++;
    }
    *line = (TracedCacheLine){wave->serial, line->traces | 1U << wave->trace, footprints->clock++,
                              wave->trips};
}

static void widen(AddressRange *span, AddressRange by) {
    span->low = by.low < span->low ? by.low : span->low;
    span->high = by.high > span->high ? by.high : span->high;
}

LANEWISE static AddressRange span_of(const uint64_t *addresses, Lanes active) {
    AddressRange span = {UINT64_MAX, 0};
    for (uint64_t lane = 0; lane < MOST_LANES; lane++) {
        uint64_t is_active = -(active >> lane & 1);
        widen(&span, (AddressRange){addresses[lane] | ~is_active, addresses[lane] & is_active});
    }
    return span;
}

static void note_span(Wavefront *wave, const AccessProfile *access, const LaneValues *address,
                      Lanes active) {
    RegionTally *region = &wave->footprints->regions[access->region];
    AddressRange span = address->uniform ? (AddressRange){address->scalar, address->scalar}
                                         : span_of(address->lanes, active);
    span.high += access->bytes;
    widen(&region->whole, span);
    if (wave->trace == TRACE_SUBJECT)
        widen(&region->group, span);
    wave->steps += address->uniform ? 1 : 6;
}

static void note_channels(Wavefront *wave, int site, const Addresses *addresses) {
    SiteTally *tally = &wave->footprints->sites[site];
    ChannelPattern *channels =
        &wave->footprints->regions[wave->code->profile->accesses.items[site].region].channels;
    if (!tally->first_address[wave->trace])
        tally->first_address[wave->trace] = addresses->at[0];
    if (wave->trace != TRACE_SUBJECT || tally->wave_runs > CHANNEL_RUNS)
        return;
    for (int i = 0; i < addresses->count; i++) {
        uint64_t run = addresses->at[i] / CHANNEL_INTERLEAVE_BYTES % CHANNEL_PERIOD;
        channels->runs[run / 64] |= UINT64_C(1) << run % 64;
    }
}

// The mean lines of a piece. If `traced`, it also asks who has had them.
static double visit_lines(Wavefront *wave, int site, const Addresses *addresses, bool traced) {
    const AccessProfile *access = &wave->code->profile->accesses.items[site];
    int lines = 0;
    for (int offset = 0; offset < access->bytes; offset += PIECE_BYTES) {
        UnitSet units;
        find_units(addresses->at, addresses->count, offset,
                   min_int(PIECE_BYTES, access->bytes - offset), wave->code->profile->line_bytes,
                   &units);
        for (int i = 0; i < units.count && traced; i++)
            trace_line(wave, &wave->footprints->sites[site].pattern,
                       units.items[i] ^ (uint64_t)(access->region + 1) << 48);
        lines += units.count;
        wave->steps += 16 + 3 * units.count;
    }
    return (double)lines / access->pieces;
}

static void measure(Wavefront *wave, int site, const LaneValues *address,
                    const Addresses *addresses, double lines, bool placed) {
    const AccessProfile *access = &wave->code->profile->accesses.items[site];
    const Profile *request = wave->code->profile;
    Pattern *pattern = &wave->footprints->sites[site].pattern;
    double weight = wave->repeats, conflict = 1;
    int piece_bytes = min_int(access->bytes, PIECE_BYTES);
    if (access->space == SPACE_LOCAL && !address->uniform)
        conflict = bank_conflict(addresses, piece_bytes, request->lds_banks);
    if (access->kind == ACCESS_ATOMIC)
        conflict = fmax(conflict, most_on_one_address(addresses));
    double ideal = (double)divide_up((int64_t)addresses->count * piece_bytes, request->line_bytes);
    pattern->weight += weight;
    pattern->unknown += placed ? 0 : weight;
    pattern->lines += weight * lines;
    pattern->ideal_lines += weight * fmin(lines, ideal);
    pattern->conflict += weight * conflict;
    if (addresses->count > pattern->widest) {
        pattern->widest = addresses->count;
        pattern->stride = common_stride(addresses);
    }
    wave->steps += 24;
}

static bool wants_measuring(Wavefront *wave, SiteTally *tally) {
    if (wave->trace == TRACE_SUBJECT && !tally->from_subject) {
        tally->pattern = (Pattern){0};
        tally->from_subject = true;
    }
    return wave->trace == TRACE_SUBJECT ||
           (!tally->from_subject && tally->fallback_runs++ < FALLBACK_RUNS);
}

void footprint_take(Wavefront *wave, int site, Lanes active) {
    Footprints *footprints = wave->footprints;
    SiteTally *tally = &footprints->sites[site];
    const AccessProfile *access = &wave->code->profile->accesses.items[site];
    const LaneValues *address = &wave->values[wave->code->slice->accesses.items[site].address];
    tally->runs += wave->weight;
    tally->lanes += wave->weight * lane_count(active);
    footprints->sites_reached += tally->wave_serial != wave->serial;
    tally->wave_runs = tally->wave_serial == wave->serial ? tally->wave_runs + 1 : 1;
    tally->wave_serial = wave->serial;
    wave->steps++;

    bool known = !(active & ~address->known), in_buffer = access->region >= 0;
    if (in_buffer && known) {
        note_span(wave, access, address, active);
    } else if (in_buffer) {
        double *bytes = &footprints->regions[access->region].unknown_bytes;
        *bytes = fmax(*bytes, wave->code->slice->accesses.items[site].most_bytes);
    }
    bool measured = wants_measuring(wave, tally),
         traced = in_buffer && known && wave->trace_weight > 0;
    if (!measured && !traced)
        return;
    Addresses addresses;
    gather_addresses(address, active, access->bytes, &addresses);
    double lines = in_buffer ? visit_lines(wave, site, &addresses, traced) : 0;
    if (traced)
        note_channels(wave, site, &addresses);
    if (measured)
        measure(wave, site, address, &addresses, lines, known || address->shifted);
}

static void conclude_reuse(const Pattern *pattern, AccessProfile *access) {
    if (pattern->requests == 0) {
        // Data says where. Threads take their own bytes, or all take what the other groups do.
        bool common = access->known && access->stride == 0;
        access->first_use[common ? SHARED_ALONG_X : SHARED_WITH_NONE] = 1.0 / access->pieces;
        access->first_use[SHARED_IN_GROUP] = 1 - 1.0 / access->pieces;
        return;
    }
    for (Sharing sharing = 0; sharing < SHARING_COUNT; sharing++)
        access->first_use[sharing] = pattern->first_use[sharing] / pattern->requests;
    for (int k = 0; k < REUSE_BUCKETS; k++)
        if (pattern->reuse[k].share > 0)
            access->reuse[k] = (Reuse){pattern->reuse[k].share / pattern->requests,
                                       pattern->reuse[k].distance_lines / pattern->reuse[k].share,
                                       pattern->reuse[k].carried / pattern->requests};
}

// How far the access moves from a traced group to the subject; 0 if that group never made it.
static uint64_t bytes_from(const SiteTally *tally, Trace trace) {
    uint64_t before = tally->first_address[trace], own = tally->first_address[TRACE_SUBJECT];
    return !before ? 0 : own > before ? own - before : before - own;
}

// Where groups lie less than a line apart, it is chance whether the subject is the first in its
// line. So share the first uses out as they fall over a whole row of groups.
static void even_out_sharing(AccessProfile *access, Sharing along, double step_lines) {
    for (Sharing alone = 0; alone <= SHARED_ALONG_BOTH && step_lines > 0 && step_lines < 1;
         alone++) {
        if (alone & along)
            continue;
        double both = access->first_use[alone] + access->first_use[alone | along];
        access->first_use[alone] = both * step_lines;
        access->first_use[alone | along] = both * (1 - step_lines);
    }
}

// From one group to the next, in runs; 1 where they don't keep in step with the runs.
static int64_t channel_step(const Grid *grid, const SiteTally *tally) {
    Trace trace = grid->groups[0] > 1 ? TRACE_ALONG_X : TRACE_ALONG_Y;
    uint64_t bytes = bytes_from(tally, trace);
    if (grid->group_count == 1)
        return 0;
    return !tally->first_address[trace] || bytes % CHANNEL_INTERLEAVE_BYTES
               ? 1
               : (int64_t)(bytes / CHANNEL_INTERLEAVE_BYTES);
}

static void conclude_site(const Wavefront *wave, int site) {
    const Code *code = wave->code;
    const SiteTally *tally = &wave->footprints->sites[site];
    const Pattern *pattern = &tally->pattern;
    AccessProfile *access = &code->profile->accesses.items[site];
    access->frequency = tally->runs;
    access->lanes = tally->runs > 0 ? tally->lanes / tally->runs : 0;
    access->assumed = origin_is_guessed(
        code, code->slice->slots.items[code->slice->accesses.items[site].address].origin);
    access->conflict = 1;
    if (pattern->weight > 0) {
        access->known = pattern->unknown == 0;
        access->stride = pattern->stride;
        access->lines = pattern->lines / pattern->weight;
        access->ideal_lines = pattern->ideal_lines / pattern->weight;
        access->conflict = pattern->conflict / pattern->weight;
    }
    conclude_reuse(pattern, access);
    if (pattern->requests > 0) {
        double line = code->profile->line_bytes;
        even_out_sharing(access, SHARED_ALONG_X, (double)bytes_from(tally, TRACE_ALONG_X) / line);
        even_out_sharing(access, SHARED_ALONG_Y, (double)bytes_from(tally, TRACE_ALONG_Y) / line);
    }
    if (access->region >= 0 && pattern->requests > 0 && wave->traces_whole_groups) {
        access->channels = wave->footprints->regions[access->region].channels;
        access->channels.step = channel_step(code->grid, tally);
    }
}

static double span_bytes(AddressRange span) {
    return span.high > span.low ? (double)(span.high - span.low) : 0;
}

void footprints_conclude(const Wavefront *wave) {
    const Code *code = wave->code;
    for (int site = 0; site < code->slice->accesses.count; site++)
        conclude_site(wave, site);
    for (int i = 0; i < code->profile->regions.count; i++) {
        const RegionTally *tally = &wave->footprints->regions[i];
        RegionProfile *region = &code->profile->regions.items[i];
        region->bytes = fmax(span_bytes(tally->whole), tally->unknown_bytes);
        region->group_bytes = fmax(span_bytes(tally->group), tally->unknown_bytes);
    }
}
