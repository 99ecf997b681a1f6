// The reader, the checker, the printer and the summary, on listings small enough to judge by eye.
#include "isa/compile.h"
#include "isa/vliw/checker/checker.h"
#include "isa/vliw/listing/reader.h"
#include "support/text.h"
#include "tests/unit/test.h"

#include <string.h>

#define HEADER "00 ALU: ADDR(32) CNT(2)"
#define TEST_LANES "x: PREDNE_INT ____, R0.x, 0 UPDATE_EXEC_MASK UPDATE_PRED\n"
#define IF "ALU_PUSH_BEFORE:\n" TEST_LANES
#define LOAD "VFETCH R1.x___, R0.x, fc156\n"
#define FOUR(text) text text text text

typedef struct {
    ProgramList programs;
    Diagnostics diagnostics;
} Reading;

static Reading read_for(Arena *arena, const char *gpu, const char *text) {
    Reading reading = {.diagnostics = {.arena = arena}};
    reading.programs =
        isa_read_listing(arena, &(SourceFile){"test.isa", text, strlen(text)},
                         &gpu_find(gpu)->target, &(CompileOptions){0}, &reading.diagnostics);
    return reading;
}

static const Program *read_sound(Arena *arena, const char *gpu, const char *text) {
    Reading reading = read_for(arena, gpu, text);
    if (reading.diagnostics.count)
        fail_msg("%s\nline %d: %s", text, reading.diagnostics.items[0].location.line,
                 reading.diagnostics.items[0].message);
    assert_int_equal(reading.programs.count, 1);
    return reading.programs.items[0];
}

static const char *replaced(Arena *arena, const char *text, const char *old, const char *new) {
    const char *found = strstr(text, old);
    assert_non_null(found);
    return arena_printf(arena, "%.*s%s%s", (int)(found - text), text, new, found + strlen(old));
}

// Each listing is sound, and breaks the rule at that line once `good` is replaced by `bad`.
static const struct {
    const char *rule, *gpu, *listing, *good, *bad;
    int line;
} breaches[] = {
    {"slots", "hd5870", "t: RCP_e R0.x, R1.x", "t:", "x:", 1},
    {"slots", "hd5870", "x: NOP\nt: AND_INT R0.x, R1.x, R1.y", "AND_INT", "MUL_UINT24", 2},
    {"slots", "hd5870", "x: LDS_WRITE ____, R0.x, R0.y", "x:", "y:", 1},
    {"slots", "hd5870", "0 x: MOV R0.x, R1.x\ny: MOV ____, R1.y", "y:", "x:", 2},
    {"slots", "hd6970", "; .target vliw4\nw: I_TO_F R0.w, R1.x", "w:", "t:", 2},
    {"missing-operation", "hd5870", "x: MUL_UINT24 R0.x, R1.x, R1.y", "UINT", "INT", 1},
    {"missing-operation", "hd5770", "x: MULADD_e R0.x, R1.x, R1.y, R1.z", "MULADD_e", "FMA", 1},
    {"missing-operation", "hd6970", "x: MOV R0.x, R1.x", "MOV", "RCP_UINT", 1},
    {"wide-operation", "hd6970", "x: SIN R0.x, R1.x\ny: SIN ____, R1.x\nz: SIN ____, R1.x",
     "z: SIN", "z: MOV", 1},
    {"wide-operation", "hd6970", "x: SIN R0.x, R1.x\ny: SIN ____, R1.x\nz: SIN ____, R1.x",
     "z: SIN ____, R1.x", "z: SIN ____, R1.y", 3},
    {"wide-operation", "hd6970",
     "x: MULLO_INT R0.x, R1.x, 3\ny: MULLO_INT ____, R1.x, 3\nz: MULLO_INT ____, R1.x, 3\nw: "
     "MULLO_INT ____, R1.x, 3",
     "w: MULLO", "w: ADD", 1},
    {"wide-operation", "hd5870", "x: ADD_64 R0.x, R1.y, R2.y\ny: ADD_64 R0.y, R1.x, R2.x",
     "y: ADD_64", "y: ADD", 1},
    {"channels", "hd5870", "y: MOV R0.y, R1.x", "R0.y", "R0.z", 1},
    {"t-slot", "hd5870", "x: MOV R0.x, R1.x\nt: MOV R2.x, R1.y", "R2.x", "R2.y", 2},
    {"t-slot", "hd5870", "t: RCP_e ____, R1.y", "RCP_e", "MOV", 1},
    {"same-destination", "hd5870", "x: MOV R0.x, R1.x\nt: MOV R2.x, R1.y", "R2.x", "R0.x", 2},
    {"exclusive", "hd5870", "x: LDS_WRITE ____, R0.x, R0.y\ny: SETGT ____, R0.x, 0.5", "SETGT",
     "KILLGT", 2},
    {"exclusive", "hd5870", "0 x: GROUP_BARRIER ____\n1 y: MOV R0.y, R1.x", "1 y", "y", 1},
    {"read-ports", "hd5870", "x: ADD R0.x, R1.x, R2.x\ny: ADD R0.y, R3.x, R4.y", "R4.y", "R4.x", 2},
    {"read-ports", "hd5870", "x: MOV R0.x, R1.x\ny: MOV R0.y, R2.x VEC_120", "VEC_120", "VEC_021",
     2},
    {"read-ports", "hd5870", "t: RCP_e R0.x, R1.x VEC_102", "VEC_102", "VEC_210", 1},
    // Only three registers in x, but t reads R1.x in two cycles under every swizzle.
    {"read-ports", "hd5870", "x: MULADD R0.x, R1.x, R2.x, R3.x\nt: MULADD R6.x, R1.x, R1.y, R1.z",
     "R1.y, R1.z", "R1.x, R1.x", 2},
    {"t-constants", "hd5870", "x: NOP\nt: MULADD R0.x, 2.0f, 0.5, R1.x", "R1.x", "1.0f", 2},
    {"t-constants", "hd5870", "x: NOP\nt: MULADD R0.x, 2.0f, 0.5, R1.x SCL_122", "SCL_122",
     "SCL_221", 2},
    {"constant-ports", "hd5870", "x: ADD R0.x, KC0[1].x, KC0[1].y\ny: ADD R0.y, KC0[2].z, KC0[2].w",
     "KC0[2].w", "KC0[2].x", 2},
    {"constant-windows", "hd5870", HEADER " KCACHE0(CB0:0-15)\nx: MOV R0.x, KC0[15].x", "[15]",
     "[16]", 2},
    {"constant-windows", "hd5870", HEADER " KCACHE0(CB0:0-15)\nx: MOV R0.x, KC0[1].x", "KC0[",
     "KC1[", 2},
    {"constant-windows", "hd5870", HEADER " KCACHE0(CB0:16-47)\nx: MOV R0.x, KC0[31].x", "16-47",
     "8-39", 1},
    {"literals", "hd5870",
     "x: ADD R0.x, 2.0f, 3.0f\ny: ADD R0.y, 4.0f, 5.0f\nz: ADD R0.z, 2.0f, -0.5", "-0.5", "6.0f",
     3},
    {"literals", "hd5870", "x: ADD R0.x, (0x40000000, 2.0f).x, (0x40400000, 3.0f).y", ").y", ").x",
     1},
    {"modifiers", "hd5870", "x: MULADD R0.x, -R1.x, R1.y, R1.z CLAMP", "-R1.x", "|R1.x|", 1},
    {"modifiers", "hd5870", "x: MULADD R0.x, R1.x, R1.y, R1.z", "MULADD", "MULADD*2", 1},
    {"modifiers", "hd5870", "x: ADD R0.x, -R1.x, R1.y", "ADD", "ADD_INT", 1},
    {"modifiers", "hd5870", "x: SETGT R0.x, R1.x, R1.y CLAMP", "SETGT", "SETGT_DX10", 1},
    {"modifiers", "hd5870", "x: PREDGT ____, R1.x, R1.y UPDATE_PRED", "PREDGT", "SETGT", 1},
    {"registers", "hd5870", "x: MOV R123.x, R1.x", "R123", "R124", 1},
    {"registers", "hd5870", "x: MOV T3.x, R1.x", "T3", "T4", 1},
    {"interpolation", "hd5870", "x: INTERP_LOAD_P0 R0.x, Param0.x", "INTERP_LOAD_P0", "MOV", 1},
    {"forwarding", "hd5870", "x: MOV ____, R1.x\nx: MOV R0.x, PV.x", "PV.x", "PV.y", 2},
    {"forwarding", "hd5870", "x: MOV ____, R1.x\nx: MOV R0.x, PV.x", "PV.x", "PS", 2},
    {"forwarding", "hd5870", "x: MOV ____, R1.x\nx: MOV R0.x, PV.x", "\n", "\nALU:\n", 3},
    {"forwarding", "hd5870", "0 x: MOV ____, R1.x\n1 x: MOV ____, R1.y\n2 x: MOV R0.x, PV1.x",
     "PV1", "PV0", 3},
    {"temporaries", "hd5870", "x: MOV T0.x, R1.x\nx: MOV R0.x, T0.x", "\n", "\nALU:\n", 3},
    {"temporaries", "hd5870", "x: MOV T0.x, R1.x\n" LOAD, "R0.x", "T0.x", 2},
    {"queues", "hd5870", "x: LDS_READ_RET QA, R0.x\nx: MOV R0.x, QA.pop", "QA.pop", "QB.pop", 2},
    {"queues", "hd5870", "x: LDS_READ_RET QA, R0.x\nx: MOV R0.x, QA.pop", "QA.pop", "QA", 1},
    {"queues", "hd5870", "x: LDS_READ2_RET QAB, R0.x, R0.y\nx: ADD R0.x, QA.pop, QB.pop", "QB.pop",
     "QA.pop", 2},
    {"index-register", "hd5870", "0 x: MOVA_INT ____, R0.x\n1 y: MOV R0.y, R1[A0.x].x", "1 y", "y",
     2},
    {"index-register", "hd5870", "x: MOVA_INT ____, R0.x\nx: MOV R0.x, R1[A0.x].x", "MOVA_INT",
     "MOV", 2},
    {"index-register", "hd5870", "x: MOV ____, R0.x", "MOV", "MOVA_INT", 1},
    {"index-register", "hd5870",
     "x: MOVA_INT ____, R0.x\nx: MOV R1[A0.x].x, 1\nx: NOP\nx: MOV R0.x, R1[A0.x].x", "x: NOP\n",
     "", 3},
    {"predicate", "hd5870", "x: PREDE ____, R0.x, 0 UPDATE_PRED\nx: MOV R0.x, 1 (p)",
     " UPDATE_PRED", "", 2},
    {"predicate", "hd5870", IF "POP", "POP", "x: MOV R0.x, 1\nPOP", 2},
    {"predicate", "hd5870", "LOOP_DX10\nALU_BREAK:\n" TEST_LANES "ENDLOOP", "UPDATE_EXEC_MASK", "",
     2},
    {"clause-size", "hd5870", "ALU:\n" FOUR(FOUR(FOUR("x: MOV R0.x, 7\n"))), "7\n", "7\ny: NOP\n",
     1},
    {"clause-size", "hd5870", "TEX:\n" FOUR(FOUR(LOAD)), "\n", "\n" LOAD, 1},
    {"fetch-order", "hd5870", "TEX:\n" LOAD "VFETCH R2.x___, R1.y, fc156", "R1.y", "R1.x", 3},
    {"fetch-order", "hd5870",
     "MEM_RAT_ATOMIC_ADD_RTN_ACK: RAT(11)[R0].x___, R1\nWAIT_ACK\nVFETCH R2.x___, R0.x, fc157",
     "WAIT_ACK", "NOP", 3},
    {"memory-operands", "hd5870", "VFETCH R1.x___, R0.x, fc156 OFFSET(65535)", "65535", "65536", 1},
    {"memory-operands", "hd5870", LOAD, "R0.x", "KC0[0].x", 1},
    {"memory-operands", "hd5870", "MEM_RAT_CACHELESS_STORE_RAW: RAT(11)[R0].x___, R1", "11", "12",
     1},
    {"memory-operands", "hd5870", "MEM_RAT_CACHELESS_STORE_RAW: RAT(11)[R0].x___, R1", "x___",
     "y___", 1},
    {"memory-size", "hd6970", "x: NOP\n; .memory lds=32000", "32000", "33000", 1},
    {"stack", "hd5870", IF "POP (1)", "(1)", "(2)", 3},
    {"stack", "hd5870", IF "POP", "POP", "NOP", 1},
    {"stack", "hd5870", "LOOP_DX10\nLOOP_BREAK\nENDLOOP", "LOOP_DX10", "NOP", 2},
    {"stack", "hd5870", "LOOP_DX10\nPUSH\nPOP\nENDLOOP", "POP", "NOP", 4},
    {"jumps", "hd5870", "00 " IF "01 JUMP POP_CNT(1) ADDR(3)\n02 POP (1)\n03 NOP", "POP_CNT(1)", "",
     3},
    {"jumps", "hd5870", "00 PUSH\n01 JUMP ADDR(2)\n02 POP (1)", "ADDR(2)", "ADDR(0)", 2},
    {"jumps", "hd5870",
     "00 LOOP_DX10 i0 FAIL_JUMP_ADDR(3)\n01 LOOP_BREAK ADDR(2)\n02 ENDLOOP i0 PASS_JUMP_ADDR(1)",
     "ADDR(1)", "ADDR(0)", 3},
    {"push-erratum", "hd6970", "LOOP_DX10\nLOOP_DX10\nPUSH\n" TEST_LANES "POP\nENDLOOP\nENDLOOP",
     "PUSH", "ALU_PUSH_BEFORE:", 3},
    {"push-erratum", "hd6870", IF IF "PUSH\n" TEST_LANES "POP (3)", "PUSH\n", "ALU_PUSH_BEFORE:\n",
     5},
    {"exports", "hd5870", "EXP: PIX0, R0\nEXP_DONE: PIX1, R0", "EXP_DONE", "EXP", 2},
    {"program-end", "hd6970", "NOP\nEND", "NOP", "END", 1},
    {"program-end", "hd5870", HEADER "\nx: MOV R0.x, 7", "CNT(2)", "CNT(20)", 1},
};

static bool names_rule(const Diagnostics *diagnostics, const char *tag, int line) {
    for (int i = 0; i < diagnostics->count; i++)
        if (ends_with(diagnostics->items[i].message, tag) &&
            diagnostics->items[i].location.line == line)
            return true;
    return false;
}

static void each_broken_rule_is_named_at_its_line(void **state) {
    for (int i = 0; i < COUNT_OF(breaches); i++) {
        read_sound(*state, breaches[i].gpu, breaches[i].listing);
        const char *broken =
            replaced(*state, breaches[i].listing, breaches[i].good, breaches[i].bad);
        Reading reading = read_for(*state, breaches[i].gpu, broken);
        const char *tag = arena_printf(*state, "[%s]", breaches[i].rule);
        if (reading.programs.count || !names_rule(&reading.diagnostics, tag, breaches[i].line))
            fail_msg("%s\nshould break %s at line %d: %s", broken, tag, breaches[i].line,
                     reading.diagnostics.count ? reading.diagnostics.items[0].message
                                               : "it passes");
    }
}

static void every_rule_has_a_breach(void **state) {
    (void)state;
#define X(id, name, mended) name,
    static const char *const rules[] = {VLIW_RULES(X)};
#undef X
    for (int rule = 0; rule < COUNT_OF(rules); rule++) {
        int count = 0;
        for (int i = 0; i < COUNT_OF(breaches); i++)
            count += strcmp(breaches[i].rule, rules[rule]) == 0;
        if (count == 0)
            fail_msg("nothing breaks %s", rules[rule]);
    }
}

static void a_program_must_end_as_its_architecture_wants(void **state) {
    const char *text = "x: MOV R0.x, 1";
    for (Arch arch = ARCH_VLIW5; arch <= ARCH_VLIW4; arch++) {
        VliwProgram *program =
            vliw_read(*state, &(SourceFile){"a.isa", text, strlen(text)}).items[0].program;
        program->target = gpus_of_arch(*state, arch).items[0]->target;
        VliwViolations violations = vliw_check(*state, program);
        assert_int_equal(violations.count, 1);
        assert_int_equal(violations.items[0].rule, VLIW_RULE_PROGRAM_END);
    }
}

static void what_is_printed_reads_back_the_same(void **state) {
    for (int i = 0; i < COUNT_OF(breaches); i++) {
        const char *printed = read_sound(*state, breaches[i].gpu, breaches[i].listing)->listing;
        assert_string_equal(read_sound(*state, breaches[i].gpu, printed)->listing, printed);
    }
}

static void all_broken_rules_are_reported(void **state) {
    Reading reading =
        read_for(*state, "hd5870", "x: SIN R0.x, R1.x\nx: MOV R0.y, PV.w\nx: MOV R0.x, T1.x");
    assert_int_equal(reading.diagnostics.count, 4);
}

static void a_long_run_of_bundles_breaks_where_nothing_is_forwarded(void **state) {
    Text text = {.arena = *state};
    for (int i = 0; i < 50; i++)
        text_append(&text, "x: MOV T0.x, R0.x\nx: ADD ____, R0.y, R0.z\nx: ADD R0.x, PV.x, T0.x\n");
    const VliwProgram *program = read_sound(*state, "hd5870", text_string(&text))->vliw;
    assert_int_equal(program->code.items[0].bundles.count, 126);
    assert_int_equal(program->code.items[1].bundles.count, 24);
}

static void constants_far_apart_get_clauses_of_their_own(void **state) {
    const char *listing =
        read_sound(*state, "hd5870", "x: MOV R0.x, KC1[3].x\nx: MOV R1.x, KC1[50].y")->listing;
    assert_non_null(strstr(listing, "00 ALU: ADDR(32) CNT(1) KCACHE1(CB1:0-15)"));
    assert_non_null(strstr(listing, "01 ALU: ADDR(33) CNT(1) KCACHE1(CB1:48-63)"));
    assert_non_null(strstr(listing, "KC1[2].y"));
}

static void blocks_follow_the_branches(void **state) {
    const Program *program = read_sound(*state, "hd5870",
                                        "LOOP_DX10\n"            // block 0
                                        IF "JUMP\n"              // 1
                                        "x: MOV R1.x, 1\nELSE\n" // 2
                                        "LOOP_BREAK\n"           // 3
                                        "POP\n"                  // 4
                                        "ENDLOOP\n"              // 5
                                        "MEM_RAT_CACHELESS_STORE_RAW: RAT(11)[R0].x___, R1"); // 6
    static const int successors[][2] = {{1, -1}, {2, 3}, {3, 5}, {4, 6}, {5, -1}, {6, 1}, {-1, -1}};
    assert_int_equal(program->blocks.count, COUNT_OF(successors));
    for (int i = 0; i < program->blocks.count; i++) {
        IntList found = program->blocks.items[i].successors;
        for (int j = 0; j < 2; j++)
            assert_int_equal(j < found.count ? found.items[j] : -1, successors[i][j]);
    }
    assert_non_null(strstr(program->listing, "STACK_SIZE = 2")); // 4 + 1 + 1 elements
}

static void instructions_carry_their_units_and_live_registers(void **state) {
    const Program *program = read_sound(*state, "hd5870",
                                        "VFETCH R3.xy__, R0.x, fc156\n"
                                        "0 t: RCP_e T0.x, R3.x\n"
                                        "1 x: LDS_WRITE ____, R0.x, R3.y\n"
                                        "2 x: MOV R2.x, T0.x\n"
                                        "MEM_RAT_MSKOR: RAT(11)[R0].x__w, R2");
    static const struct {
        Unit unit;
        int line, bytes, live, distance;
    } expected[] = {{UNIT_CONTROL, 1, 0, 2, 0}, {UNIT_FETCH, 1, 8, 3, 0},
                    {UNIT_CONTROL, 2, 0, 3, 0}, {UNIT_ALU, 2, 0, 3, 0},
                    {UNIT_LDS, 3, 4, 3, 0},     {UNIT_ALU, 4, 0, 2, 2},
                    {UNIT_WRITE, 5, 4, 2, 0}};
    assert_int_equal(program->instructions.count, COUNT_OF(expected));
    for (int i = 0; i < COUNT_OF(expected); i++) {
        const Instruction *instruction = &program->instructions.items[i];
        assert_int_equal(instruction->unit, expected[i].unit);
        assert_int_equal(instruction->location.line, expected[i].line);
        assert_int_equal(instruction->bytes, expected[i].bytes);
        assert_int_equal(instruction->live_registers, expected[i].live);
        assert_int_equal(instruction->dependency_distance, expected[i].distance);
    }
    assert_int_equal(program->instructions.items[3].cost, COST_TRANSCENDENTAL);
    assert_true(program->instructions.items[6].traits & TRAIT_SLOW_PATH);
    assert_int_equal(program->gprs, 4);
    assert_int_equal(program->alu_lower_bound, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_broken_rule_is_named_at_its_line),
        cmocka_unit_test(every_rule_has_a_breach),
        cmocka_unit_test(a_program_must_end_as_its_architecture_wants),
        cmocka_unit_test(what_is_printed_reads_back_the_same),
        cmocka_unit_test(all_broken_rules_are_reported),
        cmocka_unit_test(a_long_run_of_bundles_breaks_where_nothing_is_forwarded),
        cmocka_unit_test(constants_far_apart_get_clauses_of_their_own),
        cmocka_unit_test(blocks_follow_the_branches),
        cmocka_unit_test(instructions_carry_their_units_and_live_registers),
    };
    return cmocka_run_group_tests(tests, create_test_arena, destroy_test_arena);
}
