// A Program is plain data: it is probed and estimated after LLVM's objects are gone.
#include "estimators/estimate.h"
#include "probe/probe.h"
#include "tests/unit/compiled.h"

static const char SUM[] = "kernel void sum(global float *y, global const float *x, int n) {\n"
                          "    int i = get_global_id(0);\n"
                          "    float s = 0;\n"
                          "    _Pragma(\"nounroll\") for (int k = 0; k < n; k++)\n"
                          "        s += x[k * get_global_size(0) + i];\n"
                          "    y[i] = s;\n"
                          "}\n";

static const Estimate *estimate_sum(Arena *arena, const Program *program, const Gpu *gpu,
                                    int64_t threads, const char *trips) {
    Launch launch = {.global = {threads}, .local = {256}};
    ARRAY_PUSH(arena, &launch.arguments, (NamedValue){"n", trips});
    Diagnostics diagnostics = {.arena = arena};
    const Profile *profile = probe(arena, program, &launch, gpu, &diagnostics);
    assert_non_null(profile);
    assert_int_equal(profile->guesses.count, 0);
    return estimate(arena, program, profile, gpu, (EstimateOptions){0}, &diagnostics);
}

static void a_program_outlives_llvm_and_serves_two_launches(void **state) {
    static const char *const cards[] = {"hd5870", "hd7970"};
    for (int i = 0; i < COUNT_OF(cards); i++) {
        const Gpu *gpu = gpu_find(cards[i]);
        const Program *program = compile(*state, SUM, gpu);
        const Estimate *small = estimate_sum(*state, program, gpu, 1 << 20, "31");
        const Estimate *large = estimate_sum(*state, program, gpu, 1 << 22, "63");
        assert_float_equal(small->loops.items[0].trips, 31, 0);
        assert_float_equal(large->loops.items[0].trips, 63, 0);
        // Four times the threads, and each moves 64 floats in place of 32.
        assert_float_equal(large->ceiling.seconds / small->ceiling.seconds, 8, 0.2);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_program_outlives_llvm_and_serves_two_launches),
    };
    return cmocka_run_group_tests(tests, create_test_arena, destroy_test_arena);
}
