// How figures, tables and users' text are spelt, and how sizes and names are read.
#include "driver/options/sizes.h"
#include "report/figures.h"
#include "report/messages.h"
#include "report/table.h"
#include "support/nearest.h"
#include "support/string_list.h"
#include "tests/unit/test.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Console console;
    char *text;
    size_t length;
} Capture;

static void start_capture(Capture *capture, Arena *arena) {
    capture->console =
        (Console){arena, open_memstream(&capture->text, &capture->length), .colour = false};
}

static void assert_captured(Capture *capture, const char *expected) {
    fclose(capture->console.stream);
    assert_string_equal(capture->text, expected);
    free(capture->text);
}

static void figures_keep_three_digits(void **state) {
    Arena *arena = *state;
    assert_string_equal(figure_count(arena, 16777216), "16,777,216");
    assert_string_equal(figure_count(arena, 999), "999");
    assert_string_equal(figure_number(arena, 9379.31), "9379");
    assert_string_equal(figure_number(arena, 0.031249), "0.0312");
    assert_string_equal(figure_number(arena, 9.9999), "10.0");
    assert_string_equal(figure_number(arena, NAN), "-");
    assert_string_equal(figure_hundredths(arena, 11.0345), "11.03");
    assert_string_equal(figure_seconds(arena, 0.0042), "4.20 ms");
    assert_string_equal(figure_seconds(arena, 0.00099999), "1.00 ms");
    assert_string_equal(figure_seconds(arena, 25e-6), "25.0 µs");
    assert_string_equal(figure_bytes(arena, 16384), "16 KiB");
    assert_string_equal(figure_change(arena, 8, 9), "+12.5%");
    assert_string_equal(figure_change(arena, 0, 9), "-");
}

static void text_is_made_safe_for_a_terminal(void **state) {
    assert_string_equal(console_safe(*state, "a\033[2J\tb\n"), "a\\x1b[2J b\\x0a");
    assert_string_equal(console_safe(*state, "\xff\xc0\x80é\xc2\x9b"), "\\xff\\xc0\\x80é\\u009b");
    const char right_to_left[] = {'\xe2', '\x80', '\xae', 0};
    assert_string_equal(console_safe(*state, right_to_left), "\\u202e");
    assert_int_equal(console_width("µs漢e\u0301"), 5);
}

static void tables_align_by_columns_not_bytes(void **state) {
    Table table = {.arena = *state};
    table_column(&table, "Name", ALIGN_LEFT);
    table_column(&table, "Time", ALIGN_RIGHT);
    table_column(&table, "Why", ALIGN_LEFT);
    table_cell(&table, STYLE_PLAIN, "漢字");
    table_cell(&table, STYLE_PLAIN, "10 µs");
    table_cell(&table, STYLE_PLAIN, "%080d ends here", 0);
    table_cell(&table, STYLE_PLAIN, "b");
    table_span(&table, STYLE_PLAIN, "across the rest");
    Capture capture;
    start_capture(&capture, *state);
    table_print(&table, &capture.console);
    assert_captured(&capture, arena_printf(*state,
                                           "Name   Time  Why\n"
                                           "漢字  10 µs  %080d ends\n"
                                           "             here\n"
                                           "b     across the rest\n",
                                           0));
}

static void the_caret_stands_under_its_character(void **state) {
    SourceFile file = {"a.cl", "one\n\t/* 漢 */ x = ;\n", 0};
    file.length = strlen(file.text);
    Diagnostic diagnostic = {DIAGNOSTIC_ERROR, {"a.cl", 2, 16}, "expected expression"};
    Capture capture;
    start_capture(&capture, *state);
    print_diagnostic(&capture.console, &diagnostic, (SourceFiles){&file, 1, 1});
    assert_captured(&capture, "a.cl:2:16: error: expected expression\n"
                              "    2 |  /* 漢 */ x = ;\n"
                              "      |               ^\n");
}

static const char *sizes_of(Arena *arena, const char *text) {
    NamedValue macros[] = {{"TILE", "16"}, {"SUM", "TILE + 16"}, {"LOOP", "LOOP"}, {"REAL", "1.5"}};
    int64_t sizes[3];
    if (sizes_evaluate(arena, text, (NamedValues){macros, 4, 4}, sizes))
        return "refused";
    return arena_printf(arena, "%d %d %d", (int)sizes[0], (int)sizes[1], (int)sizes[2]);
}

static void sizes_are_arithmetic_on_macros(void **state) {
    assert_string_equal(sizes_of(*state, "1920, 1080"), "1920 1080 1");
    assert_string_equal(sizes_of(*state, "16x8x2"), "16 8 2");
    assert_string_equal(sizes_of(*state, "4096/TILE,SUM*2"), "256 64 1");
    assert_string_equal(sizes_of(*state, "1<<2+1,20-4-6,(2+3)*0x10u"), "8 10 80");
    static const char *const WRONG[] = {"",     "0",    "-4", "1,2,3,4", "4/0",   "NOPE",
                                        "LOOP", "REAL", "(4", "4 4",     "1<<70", "1<<30,1<<30"};
    for (int i = 0; i < COUNT_OF(WRONG); i++)
        assert_string_equal(sizes_of(*state, WRONG[i]), "refused");
}

static void the_nearest_name_is_near(void **state) {
    StringList names = strings_split(*state, "hd5850 hd5870 explain arch", " ");
    assert_string_equal(nearest_name("arhc", names), "arch");
    assert_string_equal(nearest_name("HD5880", names), "hd5870");
    assert_string_equal(nearest_name("exp", names), "explain");
    assert_null(nearest_name("banana", names));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(figures_keep_three_digits),
        cmocka_unit_test(text_is_made_safe_for_a_terminal),
        cmocka_unit_test(tables_align_by_columns_not_bytes),
        cmocka_unit_test(the_caret_stands_under_its_character),
        cmocka_unit_test(sizes_are_arithmetic_on_macros),
        cmocka_unit_test(the_nearest_name_is_near),
    };
    return cmocka_run_group_tests(tests, create_test_arena, destroy_test_arena);
}
