// Laws that the expected time obeys on kernels of every kind, and the simulator's parts by hand.
#include "estimators/estimate.h"
#include "estimators/simulation/cache.h"
#include "estimators/simulation/coalescer.h"
#include "probe/probe.h"
#include "tests/unit/compiled.h"

#include <math.h>

#define KERNEL(body)                                                                               \
    "kernel void k(global const float *restrict x, global float *y) {"                             \
    "uint i = get_global_id(0), n = get_global_size(0); float s = 0;" body "; y[i] = s; }"

static const char *const KERNELS[] = {
    KERNEL("s = x[i]"),
    KERNEL("s = x[i]; for (int k = 0; k < 300; k++) s = s * s + 1"),
    KERNEL("s = x[i]; for (int k = 0; k < 30; k++) s = s * s + 1"),
    KERNEL("s = x[i] + x[i + 1] + x[i + 3000] + x[i + 6000]"),
    KERNEL("uint h = i * 2654435761u; s = x[(h ^ h >> 15) * 2246822519u >> 9]"),
    KERNEL("for (int k = 0; k < 200; k++) s += x[i * 203 + k]"),
    KERNEL("for (int k = 0; k < 200; k++) s += x[k * n + i]"),
    KERNEL("local float t[256]; uint l = get_local_id(0); t[l] = x[i];"
           "for (uint d = 128; d; d /= 2) { barrier(1); if (l < d) t[l] += t[l + d]; } s = t[0]"),
};
static const char *const CARDS[] = {"hd5870", "hd7970", "rx6800xt", "mi250x"};
static const double NOISE = 1.06;

static double seconds_of(Arena *arena, const Program *program, const Gpu *gpu, int64_t groups) {
    Launch launch = {.global = {groups * 256}, .local = {256}};
    Diagnostics diagnostics = {.arena = arena};
    const Profile *profile = probe(arena, program, &launch, gpu, &diagnostics);
    const Estimate *found =
        estimate(arena, program, profile, gpu, (EstimateOptions){0}, &diagnostics);
    assert_true(found->seconds >= found->ceiling.seconds);
    assert_true(found->seconds_low < found->seconds && found->seconds < found->seconds_high);
    // The time is held up to the ceiling's, so this shows that the simulation needs no such help.
    assert_true(found->account.clocks / (gpu->core_mhz * 1e6) >= 0.99 * found->ceiling.seconds);
    return found->seconds;
}

static void expect_at_most(double seconds, double most, const char *law, int kernel,
                           const Gpu *gpu) {
    if (seconds > most)
        fail_msg("%s: kernel %d on %s takes %g s, not at most %g", law, kernel, gpu->id, seconds,
                 most);
}

static void check_laws(Arena *arena, const Program *program, int kernel, const Gpu *gpu, int draw) {
    int64_t groups = (int64_t)(3000 * pow(10, spread_evenly(draw)));
    double gain = 1.1 + spread_evenly(7 * draw), base = seconds_of(arena, program, gpu, groups);
    Gpu wider = *gpu, faster = *gpu, larger = *gpu;
    wider.memory_gbps *= gain;
    faster.core_mhz *= gain;
    larger.compute_units += 2 * (int)ceil(gpu->compute_units * (gain - 1) / 4);
    larger.texture_units = 4 * larger.compute_units;
    larger.wavefront_pool = gpu->wavefront_pool * larger.compute_units / gpu->compute_units;
    expect_at_most(seconds_of(arena, program, &wider, groups), NOISE * base, "bandwidth", kernel,
                   gpu);
    expect_at_most(seconds_of(arena, program, &faster, groups), NOISE * base, "clock", kernel, gpu);
    expect_at_most(seconds_of(arena, program, &larger, groups), NOISE * base, "units", kernel, gpu);
    double grown = seconds_of(arena, program, gpu, groups + groups / 100) / 1.01;
    expect_at_most(fmax(grown, base), NOISE * fmin(grown, base), "size", kernel, gpu);
}

static void a_better_card_is_no_slower_and_size_makes_no_cliff(void **state) {
    for (int card = 0, draw = 1; card < COUNT_OF(CARDS); card++) {
        for (int kernel = 0; kernel < COUNT_OF(KERNELS); kernel++) {
            const Gpu *gpu = gpu_find(CARDS[card]);
            const Program *program = compile(*state, KERNELS[kernel], gpu);
            for (int i = 0; i < 2; i++)
                check_laws(*state, program, kernel, gpu, draw++);
        }
    }
}

// The share that misses on the last of several passes over so many lines.
static double cyclic_misses(Arena *arena, int lines) {
    LineCache cache = cache_of(arena, 1000, 1);
    double misses = 0;
    for (int pass = 0; pass < 6; pass++) {
        misses = 0;
        for (int line = 0; line < lines; line++)
            misses += cache_touch(&cache, (uint64_t)line, 0, false, 1).miss;
    }
    return misses / lines;
}

static void a_cache_keeps_what_fits_and_loses_a_longer_cycle(void **state) {
    assert_float_equal(cyclic_misses(*state, 550), 0, 0.01);
    assert_float_equal(cyclic_misses(*state, 1500), 1, 0.01);
}

static void trips_that_are_left_out_age_the_cache(void **state) {
    for (int weight = 2; weight <= 32; weight *= 16) {
        LineCache cache = cache_of(*state, 1000, 1);
        cache_touch(&cache, 5000, 0, false, 1);
        cache_next_moment(&cache, (float)weight);
        for (uint64_t line = 0; line < 100; line++)
            cache_touch(&cache, line, 0, false, 1);
        cache_next_moment(&cache, 1);
        assert_float_equal(cache_touch(&cache, 5000, 0, false, 1).miss, weight == 32, 0);
    }
}

static void a_line_is_written_back_once(void **state) {
    LineCache cache = cache_of(*state, 1000, 1);
    assert_float_equal(cache_touch(&cache, 1, 0, false, 1).miss, 1, 0);
    assert_float_equal(cache_touch(&cache, 1, 0, true, 1).miss, 1, 0);
    assert_float_equal(cache_touch(&cache, 1, 0, true, 1).miss, 0, 0);
}

// The clocks are those that gpu-benches measured for loads that hit the first cache.
static void strides_take_turns_as_measured(void **state) {
    (void)state;
    const struct {
        const char *gpu;
        int bytes, stride, lines;
        double clocks;
    } rows[] = {{"mi210", 4, 1, 4, 4},       {"mi210", 8, 1, 8, 16},    {"mi210", 8, 4, 32, 32},
                {"mi210", 8, 8, 64, 64},     {"mi210", 8, 9, 64, 16},   {"mi210", 8, 17, 64, 32},
                {"rx6900xt", 4, 1, 1, 1},    {"rx6900xt", 4, 3, 3, 2},  {"rx6900xt", 4, 8, 8, 8},
                {"rx6900xt", 4, 16, 16, 16}, {"rx6900xt", 8, 17, 32, 8}};
    for (int i = 0; i < COUNT_OF(rows); i++) {
        const Gpu *gpu = gpu_find(rows[i].gpu);
        uint64_t addresses[64];
        for (int lane = 0; lane < 64; lane++)
            addresses[lane] = (uint64_t)lane * (uint64_t)(rows[i].bytes * rows[i].stride);
        CoalescedAccess found;
        coalesce(gpu,
                 &(LaneAddresses){width_mask(gpu->target.wave_size), addresses, 0, rows[i].bytes},
                 &found);
        assert_int_equal(found.line_count, rows[i].lines);
        assert_float_equal(found.lookup_clocks, rows[i].clocks, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_better_card_is_no_slower_and_size_makes_no_cliff),
        cmocka_unit_test(a_cache_keeps_what_fits_and_loses_a_longer_cycle),
        cmocka_unit_test(trips_that_are_left_out_age_the_cache),
        cmocka_unit_test(a_line_is_written_back_once),
        cmocka_unit_test(strides_take_turns_as_measured),
    };
    return cmocka_run_group_tests(tests, create_test_arena, destroy_test_arena);
}
