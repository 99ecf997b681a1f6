#include "rules/settings/settings.h"
#include "support/lines.h"
#include "support/paths.h"
#include "tests/unit/test.h"

static void joining_tidies(void **state) {
    assert_string_equal(path_join(*state, "a/b", "../c/./d/"), "a/c/d");
    assert_string_equal(path_join(*state, "a", "../../c"), "../c");
    assert_string_equal(path_join(*state, "a", ".."), ".");
    assert_string_equal(path_join(*state, "a", "/x/../../y"), "/y");
    assert_string_equal(path_within("/a/b", "/a/b/c"), "c");
    assert_null(path_within("/a/b", "/a/bc"));
}

static void uris_go_both_ways(void **state) {
    assert_string_equal(path_to_uri(*state, "/a b/é#.cl"), "file:///a%20b/%C3%A9%23.cl");
    assert_string_equal(path_from_uri(*state, "file:///a%20b/%c3%a9%23.cl"), "/a b/é#.cl");
    assert_string_equal(path_from_uri(*state, "file:/100%"), "/100%");
    assert_null(path_from_uri(*state, "file://elsewhere/a"));
    assert_null(path_from_uri(*state, "file:///a%00b"));
}

static void patterns_match_by_parts(void **state) {
    assert_true(settings_pattern_matches(*state, "*.hlsl", "a/b/c.hlsl"));
    assert_true(settings_pattern_matches(*state, "a/*.cl", "a/c.cl"));
    assert_false(settings_pattern_matches(*state, "a/*.cl", "a/b/c.cl"));
    assert_false(settings_pattern_matches(*state, "a/*.cl", "x/a/c.cl"));
    assert_true(settings_pattern_matches(*state, "a/**/*.cl", "a/c.cl"));
    assert_true(settings_pattern_matches(*state, "./a/", "a/b/c.cl"));
    assert_false(settings_pattern_matches(*state, "blur.cl", "unblur.cl"));
}

static void columns_convert_to_utf16_and_back(void **state) {
    static const char TEXT[] = "a\r\né😀b\rc\n";
    Lines lines = lines_split(*state, TEXT, sizeof TEXT - 1);
    assert_int_equal(lines.count, 4);
    assert_int_equal(line_utf16_units(lines_at(lines, 2), 6), 3);
    assert_int_equal(line_bytes_of_utf16(lines_at(lines, 2), 3), 6);
    assert_int_equal(line_bytes_of_utf16(lines_at(lines, 2), 99), 7);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(joining_tidies),
        cmocka_unit_test(uris_go_both_ways),
        cmocka_unit_test(patterns_match_by_parts),
        cmocka_unit_test(columns_convert_to_utf16_and_back),
    };
    return cmocka_run_group_tests(tests, create_test_arena, destroy_test_arena);
}
