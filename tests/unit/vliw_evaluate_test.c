// Each kind of ALU operation, at the edges of what it does, against values worked out by hand.
#include "isa/vliw/machine/arithmetic.h"
#include "isa/vliw/machine/evaluate.h"
#include "tests/unit/test.h"

#define ONE 0x3F800000
#define TWO 0x40000000
#define HALF 0x3F000000
#define QUARTER 0x3E800000
#define INFINITE 0x7F800000
#define QUIET_NAN 0x7FC00000
#define LARGEST 0x7F7FFFFF
#define DENORMAL 0x00000123
#define MINUS(bits) ((bits) | VLIW_SIGN_BIT)
#define ALL 0xFFFFFFFF

static const struct {
    VliwOpcode opcode;
    uint32_t sources[3], result;
} cases[] = {
    {VLIW_MOV, {DENORMAL}, DENORMAL},
    {VLIW_ADD, {DENORMAL, DENORMAL}, 0},
    {VLIW_MUL_IEEE, {0x00800000, MINUS(HALF)}, MINUS(0)},
    {VLIW_MUL_IEEE, {0, INFINITE}, QUIET_NAN},
    {VLIW_MUL, {0, INFINITE}, 0},
    {VLIW_MULADD, {QUIET_NAN, 0, TWO}, TWO},
    // (1 + 2^-12)^2 - (1 + 2^-11) is 2^-24, which only the fused form keeps.
    {VLIW_MULADD_IEEE, {0x3F800800, 0x3F800800, MINUS(0x3F801000)}, 0},
    {VLIW_FMA, {0x3F800800, 0x3F800800, MINUS(0x3F801000)}, 0x33800000},
    {VLIW_MULADD_D2, {TWO, ONE, TWO}, TWO},
    {VLIW_MAX, {ONE, QUIET_NAN}, QUIET_NAN},
    {VLIW_MAX_DX10, {ONE, QUIET_NAN}, ONE},
    {VLIW_MIN_DX10, {QUIET_NAN, TWO}, TWO},
    {VLIW_FRACT, {MINUS(QUARTER)}, 0x3F400000},
    {VLIW_RNDNE, {0x40200000}, TWO},
    {VLIW_SETGE, {ONE, ONE}, ONE},
    {VLIW_SETNE_DX10, {QUIET_NAN, QUIET_NAN}, ALL},
    {VLIW_SETE_DX10, {DENORMAL, MINUS(0)}, ALL},
    {VLIW_SETGT_INT, {ALL, 0}, 0},
    {VLIW_SETGT_UINT, {ALL, 0}, ALL},
    {VLIW_CNDE, {MINUS(0), DENORMAL, ONE}, DENORMAL},
    {VLIW_CNDE_INT, {MINUS(0), 1, 2}, 2},
    {VLIW_KILLGT, {TWO, ONE}, 1},
    {VLIW_ADDC_UINT, {ALL, 1}, 1},
    {VLIW_SUBB_UINT, {1, 1}, 0},
    {VLIW_ASHR, {0x80000000, 33}, 0xC0000000},
    {VLIW_BFREV_INT, {0x00000006}, 0x60000000},
    {VLIW_FFBH_UINT, {0}, ALL},
    {VLIW_FFBH_INT, {0xFFFF0000}, 16},
    {VLIW_FFBL_INT, {0x50}, 4},
    {VLIW_BFM_INT, {4, 8}, 0xF00},
    {VLIW_BFE_UINT, {0xABCD1234, 8, 12}, 0xD12},
    {VLIW_BFE_INT, {0xABCD1234, 8, 12}, 0xFFFFFD12},
    {VLIW_BFE_UINT, {0xABCD1234, 24, 16}, 0xAB},
    {VLIW_BFE_INT, {ALL, 3, 32}, 0},
    {VLIW_BFI_INT, {0x0000FFFF, 0x11112222, 0x33334444}, 0x33332222},
    {VLIW_BIT_ALIGN_INT, {0x11223344, 0x55667788, 40}, 0x44556677},
    {VLIW_BYTE_ALIGN_INT, {0x11223344, 0x55667788, 3}, 0x22334455},
    {VLIW_SAD_ACCUM_UINT, {0x01FF0510, 0x03000510, 100}, 357},
    {VLIW_LERP_UINT, {0x01FF, 0x02FF, 0x0100}, 0x02FF},
    {VLIW_MULHI_INT, {ALL, 2}, ALL},
    {VLIW_MULHI_UINT, {ALL, 2}, 1},
    {VLIW_MULADD_UINT24, {0xFF000002, 3, 1}, 7},
    {VLIW_MULHI_UINT24, {0xFFFFFF, 0xFFFFFF}, 0xFFFF},
    {VLIW_MUL_INT24, {0x00FFFFFF, 5}, 0xFFFFFFFB},
    {VLIW_RCP_UINT, {3}, 0x55555555},
    {VLIW_RCP_UINT, {1}, ALL},
    {VLIW_F_TO_I, {MINUS(0x40200000)}, 0xFFFFFFFE},
    {VLIW_F_TO_I, {INFINITE}, 0x7FFFFFFF},
    {VLIW_F_TO_I, {QUIET_NAN}, 0},
    {VLIW_F_TO_I_FLOOR, {MINUS(HALF)}, ALL},
    {VLIW_F_TO_U, {MINUS(TWO)}, 0},
    {VLIW_U_TO_F, {ALL}, 0x4F800000},
    {VLIW_F32_TO_F16, {0x477FF000}, 0x7C00}, // 65520 is the first to round to infinity
    {VLIW_F32_TO_F16, {0x33000001}, 1},      // just over half the smallest denormal
    {VLIW_F32_TO_F16, {0x3F801000}, 0x3C00}, // a tie, to even
    {VLIW_RCP_IEEE, {MINUS(0)}, MINUS(INFINITE)},
    {VLIW_RCP_CLAMPED, {0}, LARGEST},
    {VLIW_RSQ_FF, {0}, 0},
    {VLIW_RSQ_IEEE, {QUARTER}, TWO},
    {VLIW_LOG_CLAMPED, {0}, MINUS(LARGEST)},
    {VLIW_EXP_IEEE, {MINUS(TWO)}, QUARTER},
    {VLIW_SIN, {MINUS(QUARTER)}, MINUS(ONE)},
    {VLIW_SIN, {HALF}, 0},
    {VLIW_COS, {0x3E000000}, 0x3F3504F3}, // an eighth of a turn
};

static void operations_give_their_values(void **state) {
    (void)state;
    for (int i = 0; i < COUNT_OF(cases); i++) {
        uint32_t result;
        assert_true(vliw_evaluate(cases[i].opcode, cases[i].sources, &result));
        if (result != cases[i].result)
            fail_msg("case %d, %s: 0x%08X, not 0x%08X", i, vliw_op_info(cases[i].opcode)->name,
                     result, cases[i].result);
    }
}

static void every_half_survives_a_round_trip(void **state) {
    (void)state;
    for (uint32_t half = 0; half <= UINT16_MAX; half++)
        if ((half & 0x7FFF) <= 0x7C00)
            assert_int_equal(vliw_half_from_float(vliw_float_from_half((uint16_t)half)), half);
}

static void double_approximations_have_only_a_high_word(void **state) {
    (void)state;
    uint64_t result;
    assert_true(vliw_evaluate_double(VLIW_RCP_64, (uint64_t[3]){double_bits(3)}, &result));
    assert_int_equal(result, 0x3FD5555500000000);
    assert_false(vliw_evaluate_double(VLIW_ADD, (uint64_t[3]){0}, &result));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(operations_give_their_values),
        cmocka_unit_test(every_half_survives_a_round_trip),
        cmocka_unit_test(double_approximations_have_only_a_high_word),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
