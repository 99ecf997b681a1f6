// The manual's tables of fields and options are those of the program. With KANALYZE_UPDATE_DOCS
// set, the test rewrites them instead.
#include "driver/options/option_table.h"
#include "driver/output/output.h"
#include "driver/requests/inputs.h"
#include "results/fields.h"
#include "support/text.h"
#include "tests/unit/test.h"

#include <stdlib.h>
#include <string.h>

static void append_cell(Text *text, const char *cell) {
    text_append(text, "| ");
    for (; *cell; cell++) {
        if (*cell == '|')
            text_append_char(text, '\\');
        text_append_char(text, *cell);
    }
    text_append_char(text, ' ');
}

// The table that has this heading row must have these rows.
static void check_table(Arena *arena, const char *path, const char *heading, const Text *rows) {
    Diagnostics diagnostics = {.arena = arena};
    SourceFile page;
    assert_true(input_read(arena, path, 1, &page, &diagnostics));
    const char *start = strstr(page.text, heading);
    assert_non_null(start);
    start += strlen(heading);
    const char *end = start;
    while (*end == '|')
        end += strcspn(end, "\n") + 1;
    if (getenv("KANALYZE_UPDATE_DOCS")) {
        Output output;
        assert_true(output_open(&output, &(OutputGuard){.arena = arena}, path, &diagnostics));
        fprintf(output.stream, "%.*s%s%s", (int)(start - page.text), page.text, text_string(rows),
                end);
        assert_true(output_commit(&output, &diagnostics));
    } else if (strcmp(arena_strndup(arena, start, (size_t)(end - start)), text_string(rows)) != 0) {
        fail_msg("%s is out of date; run this test with KANALYZE_UPDATE_DOCS=1", path);
    }
}

static void the_fields_are_current(void **state) {
    Text rows = {.arena = *state};
    for (int i = 0; i < field_count(); i++) {
        append_cell(&rows, arena_printf(*state, "`%s`", field_at(i)->name));
        append_cell(&rows, field_at(i)->heading);
        append_cell(&rows, field_at(i)->meaning);
        text_append(&rows, "|\n");
    }
    check_table(*state, "docs/fields.md", "| Field | Heading | Meaning |\n|---|---|---|\n", &rows);
}

static void the_options_are_current(void **state) {
    Text rows = {.arena = *state};
    for (int i = 0; i < option_count(); i++) {
        const OptionInfo *option = option_at(i);
        const char *only = "";
        for (CommandId id = COMMAND_ANALYZE + 1; id < COMMAND_COUNT; id++)
            if (option->commands == 1U << id)
                only = arena_printf(*state, "`%s`: ", command_at(id)->name);
        append_cell(&rows, arena_printf(*state, "`%s`", option_synopsis(*state, option)));
        append_cell(&rows, arena_printf(*state, "%s%s", only, option->help));
        text_append(&rows, "|\n");
    }
    check_table(*state, "docs/usage.md", "| Option | Meaning |\n|---|---|\n", &rows);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_fields_are_current),
        cmocka_unit_test(the_options_are_current),
    };
    return cmocka_run_group_tests(tests, create_test_arena, destroy_test_arena);
}
