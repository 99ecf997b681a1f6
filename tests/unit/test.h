// cmocka with the headers that it needs first, and a fixture that hands each test an arena.
#pragma once

#include "support/arena.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

static inline int create_test_arena(void **state) {
    *state = arena_create();
    return 0;
}

static inline int destroy_test_arena(void **state) {
    arena_destroy((Arena *)*state);
    return 0;
}
