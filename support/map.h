// A hash map from 64-bit keys or pointers to ints. Start with `Map map = {.arena = arena};`.
// It can't be walked, so that no output depends on where things lie in memory.
#pragma once

#include "support/arena.h"

#include <stdint.h>

enum { MAP_ABSENT = -1 };

typedef struct {
    Arena *arena;
    struct MapEntry *entries;
    size_t count, capacity;
} Map;

void map_put(Map *map, uint64_t key, int value);

// The key's value, or MAP_ABSENT.
int map_get(const Map *map, uint64_t key);

static inline uint64_t pointer_key(const void *pointer) {
    return (uint64_t)(uintptr_t)pointer;
}
