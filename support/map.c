#include "support/map.h"

#include <stdbool.h>

typedef struct MapEntry {
    uint64_t key;
    int value;
    bool used;
} MapEntry;

static MapEntry *find_entry(const Map *map, uint64_t key) {
    size_t index = (size_t)(((key ^ key >> 32) * 0x9E3779B97F4A7C15U) >> 32);
    for (;; index++) {
        MapEntry *entry = &map->entries[index & (map->capacity - 1)];
        if (!entry->used || entry->key == key)
            return entry;
    }
}

static void grow(Map *map) {
    Map old = *map;
    map->capacity = old.capacity ? 4 * old.capacity : 32;
    map->entries = ARENA_ARRAY(map->arena, MapEntry, map->capacity);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.entries[i].used)
            *find_entry(map, old.entries[i].key) = old.entries[i];
}

void map_put(Map *map, uint64_t key, int value) {
    if (2 * map->count >= map->capacity)
        grow(map);
    MapEntry *entry = find_entry(map, key);
    map->count += !entry->used;
    *entry = (MapEntry){key, value, true};
}

int map_get(const Map *map, uint64_t key) {
    if (!map->count)
        return MAP_ABSENT;
    const MapEntry *entry = find_entry(map, key);
    return entry->used ? entry->value : MAP_ABSENT;
}
