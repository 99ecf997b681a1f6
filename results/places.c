#include "results/places.h"

#include "support/map.h"
#include "support/string_list.h"

static uint64_t location_key(Arena *arena, StringList *files, Location location) {
    uint64_t file = (uint64_t)strings_add_once(arena, files, location.file ? location.file : "");
    return file << 48 ^ (uint64_t)location.line << 24 ^ (uint64_t)location.column;
}

Places places_of(Arena *arena, const Program *program, PlaceGrain grain) {
    int count = program->instructions.count;
    Places places = {ARENA_ARRAY(arena, Place, count), 0, count};
    Map indices = {.arena = arena};
    StringList files = {0};
    for (int i = 0; i < count; i++) {
        Location location = program->instructions.items[i].location;
        location.column = grain == BY_COLUMN ? location.column : 0;
        uint64_t key = location_key(arena, &files, location);
        if (map_get(&indices, key) == MAP_ABSENT)
            map_put(&indices, key, places.count++);
        Place *place = &places.items[map_get(&indices, key)];
        place->location = location;
        ARRAY_PUSH(arena, &place->instructions, i);
    }
    return places;
}
