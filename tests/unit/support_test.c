#include "support/array.h"
#include "support/map.h"
#include "support/text.h"
#include "tests/unit/test.h"

#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static void arrays_keep_their_items_as_they_grow(void **state) {
    IntList squares = {0};
    for (int i = 0; i < 1000; i++)
        ARRAY_PUSH(*state, &squares, i * i);
    assert_int_equal(squares.count, 1000);
    assert_int_equal(squares.items[3], 9);
    assert_int_equal(ARRAY_LAST(&squares), 998001);
}

static void maps_replace_and_miss(void **state) {
    Map map = {.arena = *state};
    assert_int_equal(map_get(&map, 0), MAP_ABSENT);
    for (int i = 0; i < 5000; i++)
        map_put(&map, (uint64_t)i << 40, i);
    map_put(&map, 0, 77);
    assert_int_equal(map_get(&map, 0), 77);
    assert_int_equal(map_get(&map, (uint64_t)4999 << 40), 4999);
    assert_int_equal(map_get(&map, 1), MAP_ABSENT);
}

static void text_grows(void **state) {
    Text text = {.arena = *state};
    assert_string_equal(text_string(&text), "");
    for (int i = 0; i < 100; i++)
        text_printf(&text, "%d,", i);
    assert_int_equal(text.length, 10 * 2 + 90 * 3);
    assert_true(ends_with(text_string(&text), "98,99,"));
}

static void formatting_is_whole_at_any_length(void **state) {
    for (int width = 1; width < 600; width++) {
        Text text = {.arena = *state};
        text_printf(&text, "%*d", width, 7);
        const char *alone = arena_printf(*state, "%*d", width, 7);
        assert_int_equal(strspn(alone, " "), width - 1);
        assert_string_equal(alone + width - 1, "7");
        assert_string_equal(text_string(&text), alone);
    }
}

static void a_parent_reads_what_its_child_put_in_a_shared_arena(void **state) {
    (void)state;
    Arena *shared = arena_create_shared(1 << 20);
    StringList *words = ARENA_NEW(shared, StringList);
    if (fork() == 0) {
        ARRAY_PUSH(shared, words, arena_printf(shared, "child %d", 7));
        _exit(0);
    }
    wait(NULL);
    assert_int_equal(words->count, 1);
    assert_string_equal(words->items[0], "child 7");
    arena_destroy(shared);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arrays_keep_their_items_as_they_grow),
        cmocka_unit_test(maps_replace_and_miss),
        cmocka_unit_test(text_grows),
        cmocka_unit_test(formatting_is_whole_at_any_length),
        cmocka_unit_test(a_parent_reads_what_its_child_put_in_a_shared_arena),
    };
    return cmocka_run_group_tests(tests, create_test_arena, destroy_test_arena);
}
