#include "tests/unit/test.h"

#include "gpus/gpus.h"

static void finds_names_as_typed(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"5870", "hd5870"},
        {"Radeon HD 5870", "hd5870"},
        {"ATI Radeon HD5870", "hd5870"},
        {"Cypress", "hd5870"},
        {"gfx1030", "rx6800xt"},
        {"tahiti", "hd7970"},
        {"7970 GHz", "hd7970ghz"},
        {"Hawaii", "r9-290x"},
        {"R9 290X", "r9-290x"},
        {"E-350", "hd6310"},
        {"cedar", "hd5450"},
        {"Tonga", "r9-380x"},
        {"RX Vega 64", "vega64"},
        {"Radeon VII", "radeon-vii"},
        {"Navi 31", "rx7900xtx"},
        {"MI250X", "mi250x"},
        {"6800 XT", "rx6800xt"},
        {"cayman", "hd6970"},
        // As clinfo and rocminfo print them.
        {"Ellesmere", "rx480"},
        {"Baffin", "rx560"},
        {"Capeverde", "hd7770"},
        {"Spectre", "a10-7850k"},
        {"gfx90a:sramecc+:xnack-", "mi250x"},
        {"amdgcn-amd-amdhsa--gfx1010:xnack-", "rx5700xt"},
        {"AMD Radeon 780M Graphics", "780m"},
        {"gfx1103", "780m"},
        {"Radeon RX 580 Series", "rx580"},
        {"AMD Instinct MI250X/MI250", "mi250x"},
        {"AMD Radeon(TM) 890M Graphics", "890m"},
        {"AMD Radeon PRO W7900", "w7900"},
        {"AMD Custom GPU 0405", "steamdeck"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        assert_non_null(gpu_find(cases[i][0]));
        assert_string_equal(gpu_find(cases[i][0])->id, cases[i][1]);
    }
    assert_null(gpu_find("hd5871"));
    assert_null(gpu_find("Radeon"));
    assert_null(gpu_find(""));
}

static void code_finds_a_card_with_its_instruction_set(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"gfx90a", "mi250x"},
        {"gfx940", "mi300x"},
        {"gfx904", "vega64"},
        {"gfx1011", "rx5700xt"},
        {"gfx810", "fury-x"},
        {"gfx9-generic", "vega64"},
        {"gfx10-3-generic", "rx6800xt"},
        {"gfx11-generic", "rx7900xtx"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(gpu_for_code(cases[i][0])->id, cases[i][1]);
    assert_null(gpu_for_code("gfx950"));
    assert_null(gpu_for_code("gfx1250"));
}

// From Mesa's ac_gpu_info.c, LLVM's AMDGPU.td and ROCm's table of specifications.
static void caches_and_register_files_have_the_published_sizes(void **state) {
    (void)state;
    assert_int_equal(gpu_find("Bonaire")->l2_kib, 512);
    assert_int_equal(gpu_find("mi300x")->l2_count, 8);
    assert_int_equal(gpu_find("mi300x")->l2_kib, 8 * 4096);
    assert_int_equal(target_register_file(&gpu_find("780m")->target).registers, 1024);
    assert_int_equal(target_register_file(&gpu_find("890m")->target).registers, 1024);
    assert_int_equal(target_register_file(&gpu_find("8060s")->target).registers, 1536);
    assert_int_equal(target_register_file(&gpu_find("rx9060xt")->target).registers, 1536);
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
                 {"rx6800xt", 20736}, {"rx7900xtx", 61440}, {"mi250x", 23936}, {"mi300x", 163430},
                 {"rx590", 7119},     {"w9100", 5238},      {"780m", 8294},    {"rx9070", 36127},
                 {"mi300a", 122573}};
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
        cmocka_unit_test(code_finds_a_card_with_its_instruction_set),
        cmocka_unit_test(caches_and_register_files_have_the_published_sizes),
        cmocka_unit_test(every_card_answers_to_its_own_names),
        cmocka_unit_test(peak_rates_are_the_published_ones),
        cmocka_unit_test(cards_with_one_instruction_set_share_a_target),
        cmocka_unit_test(costs_follow_the_chip),
        cmocka_unit_test(wave64_halves_the_registers_and_doubles_the_clocks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
