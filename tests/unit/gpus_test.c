#include "tests/unit/test.h"

#include "gpus/gpus.h"

static void finds_names_as_typed(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"5870", "hd5870"},        {"Radeon HD 5870", "hd5870"}, {"ATI Radeon HD5870", "hd5870"},
        {"Cypress", "hd5870"},     {"gfx1030", "rx6800xt"},      {"tahiti", "hd7970"},
        {"7970 GHz", "hd7970ghz"}, {"Hawaii", "r9-290x"},        {"R9 290X", "r9-290x"},
        {"E-350", "hd6310"},       {"cedar", "hd5450"},          {"Tonga", "r9-380x"},
        {"RX Vega 64", "vega64"},  {"Radeon VII", "radeon-vii"}, {"Navi 31", "rx7900xtx"},
        {"MI250X", "mi250x"},      {"6800 XT", "rx6800xt"},      {"cayman", "hd6970"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        assert_non_null(gpu_find(cases[i][0]));
        assert_string_equal(gpu_find(cases[i][0])->id, cases[i][1]);
    }
    assert_null(gpu_find("hd5871"));
    assert_null(gpu_find("Radeon"));
    assert_null(gpu_find(""));
}

static void every_card_answers_to_its_own_names(void **state) {
    (void)state;
    for (int i = 0; i < gpu_count(); i++) {
        assert_ptr_equal(gpu_find(gpu_at(i)->name), gpu_at(i));
        assert_ptr_equal(gpu_find(gpu_at(i)->short_name), gpu_at(i));
    }
}

static void peak_rates_are_the_published_ones(void **state) {
    (void)state;
    static const struct {
        const char *id;
        double gflops;
    } cases[] = {{"hd5450", 104},     {"hd5870", 2720},     {"hd6970", 2703},  {"hd7970", 3789},
                 {"rx6800xt", 20736}, {"rx7900xtx", 61440}, {"mi250x", 23936}, {"mi300x", 163430}};
    for (int i = 0; i < COUNT_OF(cases); i++)
        assert_float_equal(gpu_peak_flops(gpu_find(cases[i].id)) / 1e9, cases[i].gflops, 1);
}

static void cards_with_one_instruction_set_share_a_target(void **state) {
    (void)state;
    assert_true(target_equal(&gpu_find("fury-x")->target, &gpu_find("rx480")->target));
    assert_true(target_equal(&gpu_find("hd6970")->target, &gpu_find("hd7660d")->target));
    assert_false(target_equal(&gpu_find("hd7870")->target, &gpu_find("hd7970")->target));
}

static double busy(const char *id, CostClass cost) {
    return gpu_instruction_cost(gpu_find(id), cost).busy_clocks;
}

static void costs_follow_the_chip(void **state) {
    (void)state;
    assert_float_equal(busy("hd7970", COST_FMA), 4, 0);
    assert_float_equal(busy("hd7870", COST_FMA), 16, 0);
    assert_float_equal(busy("hd7970", COST_DOUBLE_MULTIPLY), 16, 0);
    assert_float_equal(busy("r9-290x", COST_DOUBLE_MULTIPLY), 32, 0);
    assert_float_equal(busy("r9-290x", COST_INTEGER_MULTIPLY), 8, 0);
    assert_float_equal(busy("mi300x", COST_DOUBLE_MULTIPLY), 4, 0);
    assert_float_equal(busy("rx6800xt", COST_DOUBLE_MULTIPLY), 16, 0);
    assert_float_equal(busy("rx7900xtx", COST_DOUBLE_MULTIPLY), 32, 0);
    assert_float_equal(busy("hd5870", COST_DOUBLE_MULTIPLY), 4, 0);
    assert_float_equal(busy("hd7660d", COST_DOUBLE_MULTIPLY), 16, 0);
}

static void wave64_halves_the_registers_and_doubles_the_clocks(void **state) {
    (void)state;
    Gpu gpu = *gpu_find("rx7900xtx");
    gpu.target.wave_size = 64;
    assert_int_equal(target_register_file(&gpu.target).registers, 768);
    assert_int_equal(target_register_file(&gpu.target).granule, 12);
    assert_float_equal(gpu_instruction_cost(&gpu, COST_SIMPLE).busy_clocks, 2, 0);
    assert_float_equal(gpu_instruction_cost(&gpu, COST_FMA).busy_clocks, 1, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finds_names_as_typed),
        cmocka_unit_test(every_card_answers_to_its_own_names),
        cmocka_unit_test(peak_rates_are_the_published_ones),
        cmocka_unit_test(cards_with_one_instruction_set_share_a_target),
        cmocka_unit_test(costs_follow_the_chip),
        cmocka_unit_test(wave64_halves_the_registers_and_doubles_the_clocks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
