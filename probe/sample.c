// Chooses the wavefronts to run. A small launch is run whole. From a large one it takes the first,
// the last, and a sample spread evenly over every dimension. Then it traces one group's lines.
#include "probe/wave.h"

#include "support/numbers.h"

#include <math.h>
#include <string.h>

enum {
    FEWEST_SAMPLES = 8,
    MOST_SAMPLES = 64,
    SAMPLE_STEPS = 120000,
    WHOLE_LAUNCH_WAVES = 256, // up to here a launch that fits the steps is run whole
    TRACE_STEPS = 600000,
    FEWEST_TRACED_WAVES = 4, // of a group
};

// A wavefront by its place: along x, counted in wavefronts, then its group's y and z.
typedef struct {
    int64_t at[3];
} WavePlace;

typedef struct {
    Wavefront *wave;
    const Grid *grid;
    int64_t extent[3];
    WavePlace subject; // of those that reach most accesses, the first to run
    int subject_sites;
} Sampler;

static void run_at(Sampler *sampler, WavePlace place, double weight) {
    int waves = sampler->grid->group_waves;
    int64_t group[3] = {place.at[0] / waves, place.at[1], place.at[2]};
    wave_place(sampler->wave, group, (int)(place.at[0] % waves));
    wave_run(sampler->wave, weight, TRACE_NONE);
    if (footprints_sites_reached(sampler->wave) > sampler->subject_sites) {
        sampler->subject_sites = footprints_sites_reached(sampler->wave);
        sampler->subject = place;
    }
}

static void run_all(Sampler *sampler) {
    for (int64_t z = 0; z < sampler->extent[2]; z++)
        for (int64_t y = 0; y < sampler->extent[1]; y++)
            for (int64_t x = 0; x < sampler->extent[0]; x++)
                run_at(sampler, (WavePlace){{x, y, z}}, 1 / sampler->grid->wave_count);
}

static int reverse_bits(int value, int count) {
    int reversed = 0;
    for (int bit = 1; bit < count; bit *= 2, value /= 2)
        reversed = reversed * 2 + value % 2;
    return reversed;
}

// A place in the middle of the `stratum`th of `count` equal parts. The places have every remainder
// by `count` once, so that a branch on one wavefront in four is seen in one sample in four.
static int64_t place_in(int64_t extent, int stratum, int count) {
    int64_t middle = (int64_t)((stratum + 0.5) / count * (double)extent);
    if (extent < count)
        return middle;
    int64_t place = middle / count * count + reverse_bits(stratum, count);
    return place < extent ? place : middle;
}

static void run_sample(Sampler *sampler, int count) {
    // Odd multipliers near the golden section pair the strata of one dimension with the next's.
    const int multipliers[3] = {1, (int)(count * 0.382) | 1, (int)(count * 0.7) | 1};
    double each = 1 / sampler->grid->wave_count;
    for (int i = 0; i < count; i++) {
        WavePlace place;
        for (int d = 0; d < 3; d++)
            place.at[d] = place_in(sampler->extent[d], i * multipliers[d] % count, count);
        run_at(sampler, place, (1 - 2 * each) / count);
    }
    // These two bound the buffers, and show what only the first or last threads do.
    const int64_t *extent = sampler->extent;
    run_at(sampler, (WavePlace){{0}}, each);
    run_at(sampler, (WavePlace){{extent[0] - 1, extent[1] - 1, extent[2] - 1}}, each);
}

static void trace_group(Wavefront *wave, const int64_t group[3], int waves, Trace trace) {
    for (int index = 0; index < waves; index++) {
        wave_place(wave, group, index);
        wave_run(wave, 0, trace);
    }
}

static void trace_subject(Sampler *sampler, long wave_steps) {
    const Grid *grid = sampler->grid;
    const int64_t *at = sampler->subject.at;
    int64_t subject[3] = {at[0] / grid->group_waves, at[1], at[2]}, before[3];
    // Tracing costs a few times as much as running, and takes in up to three groups.
    long affordable = TRACE_STEPS / (8 * (wave_steps + 1));
    int waves = min_int(grid->group_waves, max_int(FEWEST_TRACED_WAVES, (int)affordable));
    sampler->wave->traces_whole_groups = waves == grid->group_waves;
    for (int d = 2; d >= 0 && sampler->wave->code->profile->regions.count; d--) {
        if (subject[d] == 0)
            continue;
        memcpy(before, subject, sizeof before);
        before[d]--;
        trace_group(sampler->wave, before, waves, d == 0 ? TRACE_ALONG_X : TRACE_ALONG_Y);
    }
    trace_group(sampler->wave, subject, waves, TRACE_SUBJECT);
}

static bool has_branches(const Code *code) {
    return code->profile->branches.count > 0;
}

void sample_launch(Wavefront *wave) {
    const Grid *grid = wave->code->grid;
    Sampler sampler = {
        wave, grid,
        .extent = {grid->groups[0] * grid->group_waves, grid->groups[1], grid->groups[2]}};
    // One in the middle shows what a wavefront costs to run.
    sampler.subject = (WavePlace){
        {grid->groups[0] / 2 * grid->group_waves, grid->groups[1] / 2, grid->groups[2] / 2}};
    run_at(&sampler, sampler.subject, 0);
    long wave_steps = wave->steps;
    double affordable = (double)SAMPLE_STEPS / (double)(wave_steps + 1);
    bool whole_waves = grid->thread_count == grid->wave_count * grid->wave_size;
    int count = FEWEST_SAMPLES;
    while (count < MOST_SAMPLES && 2 * count <= affordable &&
           (has_branches(wave->code) || !whole_waves))
        count *= 2;
    if (grid->wave_count <= fmax(2 * count, fmin(WHOLE_LAUNCH_WAVES, 2 * affordable)))
        run_all(&sampler);
    else
        run_sample(&sampler, count);
    trace_subject(&sampler, wave_steps);
}

void explore_unreached_loops(Wavefront *wave) {
    const Grid *grid = wave->code->grid;
    const FlowGraph *graph = &wave->code->slice->graph;
    for (int loop = 0; loop < graph->loops.count; loop++) {
        if (wave->loops[loop].entries > 0)
            continue;
        if (!wave->explores) {
            wave->explores = true;
            wave_place(wave,
                       (int64_t[3]){grid->groups[0] / 2, grid->groups[1] / 2, grid->groups[2] / 2},
                       0);
            wave_run(wave, 0, TRACE_NONE);
        }
        double entries = wave->loops[loop].explored_entries;
        double runs = wave->blocks[graph->loops.items[loop].header].own_runs;
        wave->code->profile->loops.items[loop].unreached_trips = entries > 0 ? runs / entries : 0;
    }
}
