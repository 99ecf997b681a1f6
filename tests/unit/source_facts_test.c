#include "frontend/frontend.h"
#include "frontend/ir.h"
#include "frontend/unrolled.h"
#include "tests/unit/test.h"

#include <string.h>

static Module compile_request(Arena *arena, SourceRequest request, const char *text) {
    ARRAY_PUSH(arena, &request.overlays, (SourceFile){request.path, text, strlen(text)});
    Module module;
    assert_true(frontend_compile(arena, &request, &gpu_find("hd7970")->target, &module,
                                 &(Diagnostics){.arena = arena}));
    return module;
}

static SourceFacts facts_in(Arena *arena, const char *path, const char *text) {
    Module module = compile_request(arena, (SourceRequest){.path = path}, text);
    module_dispose(&module);
    return module.facts;
}

static void assert_range(SourceRange range, int line, int column, int end_column) {
    assert_non_null(range.file);
    assert_int_equal(range.line, line);
    assert_int_equal(range.end_line, line);
    assert_int_equal(range.column, column);
    assert_int_equal(range.end_column, end_column);
}

static void a_jump_is_seen_through_a_macro(void **state) {
    SourceFacts facts = facts_in(*state, "k.cl",
                                 "#define BAIL do { return; } while (0)\n"
                                 "kernel void k(global int *o, int w) {\n"
                                 "if (o[0] >= w || o[1] >= w) BAIL;\n"
                                 "if (o[2]) o[3] = 1; else { o[4] = 2; return; }\n"
                                 "#pragma unroll 2\n"
                                 "for (int i = 0; i < w; i++) o[i]++;\n"
                                 "}");
    const SourceCondition *bounds = source_condition_at(&facts, (Location){"k.cl", 3, 10});
    assert_true(bounds->then_jumps && bounds->only_jumps && bounds->tests_bounds);
    assert_range(bounds->test, 3, 5, 27);
    assert_range(bounds->then_arm, 3, 29, 33);
    const SourceCondition *choice = source_condition_at(&facts, (Location){"k.cl", 4, 0});
    assert_true(choice->else_jumps);
    assert_false(choice->then_jumps || choice->only_jumps || choice->tests_bounds);
    assert_null(source_condition_at(&facts, (Location){"k.cl", 6, 1}));
    assert_int_equal(facts.loops.count, 1); // the macro's `do` is none
    assert_true(source_loop_at(&facts, (Location){"k.cl", 6, 19})->has_unroll_hint);
}

static void text_is_edited_where_it_is_spelt(void **state) {
    SourceFacts facts = facts_in(*state, "k.cl",
                                 "#define POW(x, y) pow(x, y)\n"
                                 "#define HALF 0.5\n"
                                 "kernel void k(global float *o) {\n"
                                 "o[0] = POW(o[1], o[2]) * HALF * M_PI;\n"
                                 "o[3] /= (o[4] + 1);\n"
                                 "}");
    const SourceOperation *call = &facts.operations.items[0], *division = call + 1;
    assert_string_equal(call->name, "pow");
    assert_true(call->token.in_macro && source_operation_is_at(call, (Location){"k.cl", 4, 8}));
    assert_range(call->token.range, 4, 8, 23);
    assert_range(call->token.spelling, 1, 19, 22);
    assert_string_equal(division->name, "/=");
    assert_int_equal(division->type.scalar, SCALAR_F32);
    assert_false(division->has_constant_divisor);
    assert_range(division->operands[1].spelling, 5, 9, 19);
    assert_string_equal(facts.double_literals.items[0].text, "0.5");
    assert_range(facts.double_literals.items[0].token.spelling, 2, 14, 17);
    assert_string_equal(facts.double_literals.items[1].text, "M_PI");
    assert_range(facts.double_literals.items[1].token.spelling, 4, 33, 37);
    assert_range(facts.definitions.items[0].start.spelling, 3, 1, 7);
}

static void a_repaired_file_offers_no_edits(void **state) {
    SourceFacts facts =
        facts_in(*state, "k.cl", "const float c = 2; kernel void k(global float *o) { *o /= c; }");
    assert_non_null(facts.operations.items[0].token.range.file);
    assert_null(facts.operations.items[0].token.spelling.file);
}

static void arrays_say_whether_they_can_be_padded(void **state) {
    SourceFacts facts = facts_in(*state, "k.cl",
                                 "#define N 16\n"
                                 "kernel void k(global double *restrict o, int i) {\n"
                                 "local float a[8][N], b[8][N], c[8][N];\n"
                                 "volatile int v = i;\n"
                                 "a[i][v] = *b[i] + (&c[i][0])[1]; *o = a[v][i];\n"
                                 "}");
    const SourceVariable *o = facts.variables.items, *a = o + 2, *v = a + 3;
    assert_true(o->is_parameter && o->is_pointer && o->is_restrict);
    assert_int_equal(o->type.scalar, SCALAR_F64);
    assert_int_equal(o->storage, STORAGE_GLOBAL);
    assert_int_equal(a->storage, STORAGE_LOCAL);
    assert_int_equal(a->dimensions, 2);
    assert_range(a->last_dimension.spelling, 3, 18, 19);
    assert_true(a->is_only_subscripted);
    assert_false(a[1].is_only_subscripted || a[2].is_only_subscripted);
    assert_true(v->is_volatile);
    assert_int_equal(v->uses.count, 2);
}

static void includes_and_unused_macros_are_listed(void **state) {
    static const char *words[] = {"-DEXPANDED=1", "-DTESTED", "-DCOMMENTED=2"};
    SourceRequest request = {.path = "k.cl", .build_options = {words, COUNT_OF(words), 0}};
    ARRAY_PUSH(*state, &request.overlays, (SourceFile){"x.h", "#ifdef TESTED\n#endif\n", 21});
    Module module = compile_request(
        *state, request,
        "// COMMENTED\n#include \"x.h\"\nkernel void k(global int *o) { *o = EXPANDED; }");
    module_dispose(&module);
    assert_int_equal(module.facts.unused_macros.count, 1);
    assert_string_equal(module.facts.unused_macros.items[0], "COMMENTED");
    assert_int_equal(module.facts.includes.count, 1);
    assert_int_equal(module.facts.includes.items[0].location.line, 2);
}

static void a_shader_has_facts_by_line(void **state) {
    SourceFacts facts = facts_in(*state, "k.comp",
                                 "#version 450\n"
                                 "#define BAIL return\n"
                                 "layout(binding = 0) buffer B { int o[]; };\n"
                                 "void main() {\n"
                                 "if (o[0] >= 4 || o[1] >= 4) BAIL;\n"
                                 "for (int i = 0; i < o[2]; i++)\n"
                                 "if (o[i] > 0) o[i] %= o[3];\n"
                                 "}");
    assert_int_equal(facts.conditions.count, 2);
    const SourceCondition *bounds = source_condition_at(&facts, (Location){"k.comp", 5, 0});
    assert_true(bounds->then_jumps && bounds->only_jumps && bounds->tests_bounds);
    assert_false(source_condition_at(&facts, (Location){"k.comp", 7, 0})->then_jumps);
    assert_non_null(source_loop_at(&facts, (Location){"k.comp", 6, 0}));
    assert_int_equal(facts.operations.items[0].kind, SOURCE_REMAINDER);
}

static void branches_inside_built_ins_are_told_from_the_users(void **state) {
    Module module = compile_request(
        *state, (SourceRequest){.path = "k.cl"},
        "kernel void k(global float *o) { if (o[0] > 1) o[1] = sin(o[2]) + tgamma(o[3]); }");
    int own = 0, inlined = 0;
    FOR_EACH_BLOCK (block, module.kernels.items[0].function) {
        LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
        if (LLVMIsABranchInst(end) && LLVMIsConditional(end))
            ++*(is_from_builtin(end) ? &inlined : &own);
    }
    assert_int_equal(own, 1);
    assert_true(inlined > 0);
    module_dispose(&module);
}
int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_jump_is_seen_through_a_macro),
        cmocka_unit_test(text_is_edited_where_it_is_spelt),
        cmocka_unit_test(a_repaired_file_offers_no_edits),
        cmocka_unit_test(arrays_say_whether_they_can_be_padded),
        cmocka_unit_test(includes_and_unused_macros_are_listed),
        cmocka_unit_test(a_shader_has_facts_by_line),
        cmocka_unit_test(branches_inside_built_ins_are_told_from_the_users),
    };
    return cmocka_run_group_tests(tests, create_test_arena, destroy_test_arena);
}
