// What an expression's program computes, against values worked out by hand, and what becomes of
// it when its operations are moved.
#include "isa/vliw/emulator/emulator.h"
#include "isa/vliw/expression/pack.h"
#include "isa/vliw/expression/trial.h"
#include "isa/vliw/machine/usage.h"
#include "lesson/engine/arrange.h"
#include "support/numbers.h"
#include "tests/unit/test.h"

#include <math.h>

// Each is tried with a = 2, b = 3 and c = -0.75.
static const struct {
    const char *text;
    float value;
} VALUES[] = {
    {"a + b * c", -0.25F},
    {"a - b - c", -0.25F},
    {"a / b / c", -0.888889F},
    {"- -a * -b", -6},
    {"a < b == 1", 1},
    {"a <= a, a", 1},
    {"a >= b || c", 1},
    {"a > b || a && 0", 0},
    {"a != b ? c : a ? b : 0", -0.75F},
    {"a == b ? 1 : a - 2 ? 3 : 4", 4},
    {"a = a + 1; a * a", 9},
    {"sin(a)", 0.909297F},
    {"cos(b)", -0.989992F},
    {"tan(c)", -0.931596F},
    {"exp(a)", 7.38906F},
    {"exp2(b)", 8},
    {"exp10(a)", 100},
    {"log(b)", 1.09861F},
    {"log2(b)", 1.58496F},
    {"log10(a)", 0.30103F},
    {"pow(a, b)", 8},
    {"sqrtf(a)", 1.41421F},
    {"1 / sqrt(a)", 0.707107F},
    {"native_rsqrt(b)", 0.57735F},
    {"recip(c)", -1.33333F},
    {"divide(b, a)", 1.5F},
    {"fabs(c) + min(a, b)", 2.75F},
    {"fmax(c, -1)", -0.75F},
    {"floor(c)", -1},
    {"ceil(-c)", 1},
    {"trunc(c * b)", -2},
    {"rint(c * b * a)", -4},
    {"frac(c)", 0.25F},
    {"saturate(a) + saturate(c)", 1},
    {"clamp(b, c, a)", 2},
    {"mad(a, b, c)", 5.25F},
    {"fma(b, c, a)", -0.25F},
    {"lerp(a, b, c)", 1.25F},
    {"step(a, b) - step(a, c)", 1},
    {"a * pi", 6.28319F},
    {"2.5f", 2.5F},
    {"b", 3},
};

static const Target *target_of(int index) {
    return &gpu_find(index % 2 ? "hd6970" : "hd5870")->target;
}

static void values(void **state) {
    Diagnostics diagnostics = {.arena = *state};
    for (int i = 0; i < 4 * COUNT_OF(VALUES); i++) {
        const Formula *formula = formula_parse(*state, VALUES[i / 4].text, &diagnostics);
        const VliwProgram *program =
            formula_pack(*state, formula, target_of(i), i & 2, &diagnostics);
        uint32_t operands[64 * 3] = {0}, results[64 * 2];
        for (int n = 0; n < program->operands.count; n++)
            operands[n] =
                float_bits((float[]){2, 3, -0.75F}[program->operands.items[n].name[0] - 'a']);
        assert_true(vliw_emulate_on_registers(program, operands, results, &diagnostics));
        float found = float_from_bits(results[0]), wanted = VALUES[i / 4].value;
        if (!(fabsf(found - wanted) <= 1e-5F * fabsf(wanted)))
            fail_msg("%s is %g, not %g", VALUES[i / 4].text, found, wanted);
        // So the bounds, which share nothing with the packer, agree with these values too.
        FormulaTrials trials;
        assert_true(formula_try(*state, formula, program, program, &trials, &diagnostics));
        if (trials.difference)
            fail_msg("%s: %s", VALUES[i / 4].text, trials.difference);
    }
}

static IntList places_of(Arena *arena, const VliwProgram *program) {
    IntList places = {ARENA_ARRAY(arena, int, 256), 256, 256};
    for (int i = 0, row = 0; i < program->code.count; i++)
        for (int b = 0; b < program->code.items[i].bundles.count; b++, row++)
            FOR_EACH_OP (op, &program->code.items[i].bundles.items[b])
                places.items[op->reasons.id] =
                    row * VLIW_MAX_SLOTS + vliw_first_slot(op, &program->target);
    return places;
}

// A random walk from the packer's own arrangement, which must be legal.
static void whatever_is_legal_is_right(void **state) {
    const char *text = "r = rsqrt(x*x + y*y + z*z); x*r + 3, sin(y*r) * 5, z < w ? u*v : r - 7, x";
    Diagnostics diagnostics = {.arena = *state};
    const Formula *formula = formula_parse(*state, text, &diagnostics);
    for (int variant = 0; variant < 4; variant++) {
        const VliwProgram *packed =
            formula_pack(*state, formula, target_of(variant), variant & 2, &diagnostics);
        IntList places = places_of(*state, packed);
        int legal = 0, illegal = 0;
        for (uint32_t step = 0, seed = 1; step < 250; step++) {
            seed = seed * 1664525U + 1013904223U;
            int *moved = &places.items[1 + (seed >> 8) % 14], before = *moved;
            *moved = step ? (int)(seed >> 20) % 40 : before;
            Diagnostics broken = {.arena = *state};
            const VliwProgram *program = arrange(*state, packed, places, &broken);
            assert_true(step || (program && !broken.count));
            illegal += program && broken.count;
            if (!program || broken.count) {
                *moved = before;
                continue;
            }
            FormulaTrials trials;
            assert_true(formula_try(*state, formula, program, packed, &trials, &diagnostics));
            assert_null(trials.difference);
            legal++;
        }
        assert_true(legal > 10 && illegal > 10);
    }
}

// With all its operations in one bundle, from slot x on.
static const char *rule_broken_by(Arena *arena, const char *text) {
    Diagnostics broken = {.arena = arena};
    const VliwProgram *packed =
        formula_pack(arena, formula_parse(arena, text, &broken), target_of(0), true, &broken);
    assert_non_null(arrange(arena, packed, (IntList){(int[]){0, 0, 1, 2, 3, 4}, 6, 6}, &broken));
    return broken.count ? strrchr(broken.items->message, '[') : "";
}

static void each_rule_is_named(void **state) {
    assert_string_equal(rule_broken_by(*state, "a + b, a * c, floor(d)"), "");
    assert_string_equal(rule_broken_by(*state, "floor(a + b)"), "[dependence]");
    assert_string_equal(rule_broken_by(*state, "sqrt(a)"), "[slots]");
    assert_string_equal(rule_broken_by(*state, "a*2 + 3, b*4 + 5, c*6"), "[literals]");
    assert_string_equal(rule_broken_by(*state, "a*b + c, d*e + f, g*h + i, j*k + l, m*n"),
                        "[read-ports]");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(values),
                                       cmocka_unit_test(whatever_is_legal_is_right),
                                       cmocka_unit_test(each_rule_is_named)};
    return cmocka_run_group_tests(tests, create_test_arena, destroy_test_arena);
}
