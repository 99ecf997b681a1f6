// Rows are judged over the lines that are under way together, which are those of a few phases. The
// groups soon fall out of step, so channels are judged over all the lines of the resident ones.
#include "estimators/simulation/locality.h"

#include "estimators/accesses.h"
#include "support/map.h"

#include <math.h>

enum { PHASES_TOGETHER = 4, MOST_LINES = 2048, MOST_GROUPS = 256, MOST_CHANNELS = 128 };

// A hash of the address spreads most strides, but those of a large power of two only in part.
static const double HASHED_CROWDING_POWER = 0.5;
// Wavefronts that creep along their rows start on the same channels, and drift apart only slowly.
static const double CREEPING_CROWDING_POWER = 0.65;

// The first lines of a stream in the typical group.
typedef struct {
    int first_phase; // counted from 1
    int lines, chunks;
    Map seen_lines, seen_chunks;
    double by_channel[MOST_CHANNELS];     // its chunks
    double all_by_channel[MOST_CHANNELS]; // every touch, early or not
} EarlyLines;

static bool is_first_sight(Map *seen, uint64_t key) {
    bool is_first = map_get(seen, key) == MAP_ABSENT;
    if (is_first)
        map_put(seen, key, 0);
    return is_first;
}

static double crowding_of(const CacheTraffic *traffic, const Stream *stream,
                          const double *by_channel, int channels) {
    double shifts[MOST_CHANNELS] = {0}, sum = 0, squares = 0;
    int groups = (int)fmin(traffic->resident_groups, MOST_GROUPS);
    double step = traffic->resident_groups / groups;
    for (int i = 0; i < groups; i++) {
        int64_t away[3];
        group_distance(traffic, (int64_t)((i + spread_evenly(i)) * step), away);
        int64_t chunks =
            shift_bytes(&stream->shift, away) >> __builtin_ctz(CHANNEL_INTERLEAVE_BYTES);
        shifts[floor_mod(chunks, channels)]++;
    }
    for (int channel = 0; channel < channels; channel++) {
        double load = 0;
        for (int shift = 0; shift < channels; shift++)
            load += shifts[shift] * by_channel[(channel + channels - shift) % channels];
        sum += load;
        squares += load * load;
    }
    return fmax(1, channels * share_of(squares, sum * sum));
}

StreamLocality *localities_of(Arena *arena, const CacheTraffic *traffic) {
    const Streams *streams = traffic->streams;
    const Gpu *gpu = traffic->gpu;
    int line_bytes = generation_facts(gpu->generation)->l1_line_bytes;
    int channels = min_int(gpu_memory_channels(gpu), MOST_CHANNELS);
    EarlyLines *early = ARENA_ARRAY(arena, EarlyLines, streams->all.count);
    for (int i = 0; i < traffic->replay->touches.count; i++) {
        const LineTouch *touch = &traffic->replay->touches.items[i];
        EarlyLines *own = &early[streams->of_action[touch->action]];
        uint64_t chunk =
            touch->line >> __builtin_ctz((unsigned)(CHANNEL_INTERLEAVE_BYTES / line_bytes));
        own->all_by_channel[chunk % (uint64_t)channels] += touch->weight;
        if (!own->first_phase) {
            own->first_phase = touch->phase + 1;
            own->seen_lines.arena = own->seen_chunks.arena = arena;
        }
        if (touch->phase + 1 >= own->first_phase + PHASES_TOGETHER || own->lines >= MOST_LINES ||
            !is_first_sight(&own->seen_lines, touch->line))
            continue;
        own->lines++;
        if (is_first_sight(&own->seen_chunks, chunk)) {
            own->chunks++;
            own->by_channel[chunk % (uint64_t)channels]++;
        }
    }
    StreamLocality *localities = ARENA_ARRAY(arena, StreamLocality, streams->all.count);
    for (int i = 0; i < streams->all.count; i++) {
        const Stream *stream = &streams->all.items[i];
        double crowding = 1;
        if (!stream->is_spread && traffic->replay->creeps[i])
            crowding = pow(crowding_of(traffic, stream, early[i].by_channel, channels),
                           CREEPING_CROWDING_POWER);
        else if (!stream->is_spread)
            crowding = crowding_of(traffic, stream, early[i].all_by_channel, channels);
        localities[i].crowding =
            interleaves_plainly(gpu) ? crowding : pow(crowding, HASHED_CROWDING_POWER);
        // Groups that run side by side may fill each other's chunks, or a group's piece its ends.
        double step = fabs((double)stream->shift.step[0]);
        bool is_filled =
            step > 0 && step <= fmax(CHANNEL_INTERLEAVE_BYTES, (double)early[i].lines * line_bytes);
        bool is_compact =
            step <= CHANNEL_INTERLEAVE_BYTES ||
            early[i].chunks <= early[i].lines * line_bytes / CHANNEL_INTERLEAVE_BYTES + 1;
        if (!(is_filled && is_compact) && early[i].lines)
            localities[i].row_openings = (double)early[i].chunks / early[i].lines -
                                         (double)line_bytes / CHANNEL_INTERLEAVE_BYTES;
    }
    return localities;
}
