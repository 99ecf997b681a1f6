#include "rules/sandbox/sandbox.h"
#include "tests/unit/test.h"

#include <string.h>

enum { MAX_JSON_BYTES = 1000 };

// The script's value as compact JSON, or NULL.
static const char *evaluate(Diagnostics *diagnostics, const char *text) {
    Script script = {"some folder/rule.lua", text, strlen(text), .precompiled = false};
    Sandbox *sandbox = sandbox_create(diagnostics);
    json_t *value =
        sandbox_run(sandbox, &script, "value") ? sandbox_get(sandbox, &script, "value") : NULL;
    sandbox_destroy(sandbox);
    char *json = arena_alloc(diagnostics->arena, MAX_JSON_BYTES + 1, 1);
    json_dumpb(value, json, MAX_JSON_BYTES, JSON_COMPACT | JSON_ENCODE_ANY | JSON_SORT_KEYS);
    json_decref(value);
    return *json ? json : NULL;
}

static void expect_json(Arena *arena, const char *text, const char *json) {
    const char *value = evaluate(&(Diagnostics){.arena = arena}, text);
    assert_non_null(value);
    assert_string_equal(value, json);
}

static void expect_error(Arena *arena, const char *text, DiagnosticKind kind, int line,
                         const char *words) {
    Diagnostics diagnostics = {.arena = arena};
    if (evaluate(&diagnostics, text) || diagnostics.count != 1)
        fail_msg("%s\ngave %d diagnostics", text, diagnostics.count);
    Diagnostic found = diagnostics.items[0];
    if (found.kind != kind || found.location.line != line || !strstr(found.message, words))
        fail_msg("%s\ngave at line %d: %s", text, found.location.line, found.message);
    assert_string_equal(found.location.file, "some folder/rule.lua");
}

static void values_come_out_as_json(void **state) {
    expect_json(*state, "return {a = {1, 2.5, 'x'}, b = true, c = {}, d = {[3] = 1}}",
                "{\"a\":[1,2.5,\"x\"],\"b\":true,\"c\":[],\"d\":{\"3\":1}}");
    expect_json(*state, "return '\\xff'", "\"\ufffd\"");
}

static void errors_have_their_line(void **state) {
    expect_error(*state, "\n\nreturn 1 +", DIAGNOSTIC_ERROR, 3, "unexpected symbol");
    expect_error(*state, "local t\nreturn t.x", DIAGNOSTIC_ERROR, 2, "attempt to index");
    expect_error(*state, "\nerror('plain', 0)", DIAGNOSTIC_ERROR, 2, "plain");
    expect_error(*state, "\nerror({})", DIAGNOSTIC_ERROR, 2, "without a message");
    expect_error(*state, "local function f()\n('x'):gsub('x', f) end\nf()", DIAGNOSTIC_ERROR, 2,
                 "stack overflow");
}

static void nothing_reaches_outside(void **state) {
    expect_json(*state,
                "local names = {}\nfor name in pairs(_G) do names[#names + 1] = name end\n"
                "return table.concat(names, ' ')",
                "\"_G _VERSION assert error getmetatable ipairs math next pairs pcall print "
                "rawequal rawget rawlen rawset select setmetatable string table tonumber tostring "
                "type utf8 xpcall\"");
    expect_json(*state, "return ('').dump == nil", "true");
    expect_error(*state, "\nio.open('x', 'w')", DIAGNOSTIC_ERROR, 2, "'io' is not defined");
    expect_error(*state, "\x1bLuaT", DIAGNOSTIC_ERROR, 0, "binary chunk");
}

static void no_loop_outruns_the_steps(void **state) {
    static const char *const LOOPS[] = {
        "\nwhile true do end",
        "local function spin()\nwhile true do end end\nwhile true do pcall(spin) end",
        "local function spin()\nwhile true do end end\nwhile true do xpcall(error, spin) end",
        "local x <close> = setmetatable({}, {__close = function()\nwhile true do end end})",
    };
    for (int i = 0; i < COUNT_OF(LOOPS); i++)
        expect_error(*state, LOOPS[i], DIAGNOSTIC_LIMIT, 2, "million steps");
    expect_error(*state, "\nsetmetatable({}, {__gc = print})", DIAGNOSTIC_ERROR, 2, "__gc");
}

static void a_library_call_cannot_outrun_the_time(void **state) {
    expect_error(*state,
                 "local text = ('a'):rep(100)\n"
                 "while true do pcall(string.find, text, ('a*'):rep(50) .. 'b') end",
                 DIAGNOSTIC_LIMIT, 2, "seconds");
}

static void memory_is_capped(void **state) {
    expect_error(*state, "\nlocal text = ('x'):rep(1 << 30)", DIAGNOSTIC_LIMIT, 2, "MiB");
    expect_error(*state, "local t = {}\nfor i = 1, 1e9 do t[i] = ('x'):rep(1e5) .. i end",
                 DIAGNOSTIC_LIMIT, 2, "MiB");
    expect_json(*state, "for i = 1, 100 do local _ = ('x'):rep(1 << 10):rep(1 << 10) end return 1",
                "1");
}

static void only_plain_data_comes_out(void **state) {
    expect_error(*state, "local t = {} t.t = t return t", DIAGNOSTIC_ERROR, 0, "circle");
    expect_error(*state, "local t = {} for _ = 1, 15 do t = {t, t, t, t, t, t} end return t",
                 DIAGNOSTIC_ERROR, 0, "too much data");
    expect_error(*state, "return {print}", DIAGNOSTIC_ERROR, 0, "a function");
    expect_error(*state, "return {0/0}", DIAGNOSTIC_ERROR, 0, "not finite");
}

static void printing_gives_notes(void **state) {
    Diagnostics diagnostics = {.arena = *state};
    evaluate(&diagnostics, "\nfor i = 1, 1000 do print('turn', i) end");
    assert_int_equal(diagnostics.count, 100);
    assert_int_equal(diagnostics.items[1].location.line, 2);
    assert_string_equal(diagnostics.items[1].message, "turn 2");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_come_out_as_json),
        cmocka_unit_test(errors_have_their_line),
        cmocka_unit_test(nothing_reaches_outside),
        cmocka_unit_test(no_loop_outruns_the_steps),
        cmocka_unit_test(a_library_call_cannot_outrun_the_time),
        cmocka_unit_test(memory_is_capped),
        cmocka_unit_test(only_plain_data_comes_out),
        cmocka_unit_test(printing_gives_notes),
    };
    return cmocka_run_group_tests(tests, create_test_arena, destroy_test_arena);
}
