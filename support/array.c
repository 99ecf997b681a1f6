#include "support/array.h"

#include <string.h>

void *array_make_room(Arena *arena, void *items, int count, int *capacity, size_t item_bytes) {
    if (items && count < *capacity)
        return items;
    *capacity = count < 2 ? 4 : 2 * count;
    void *larger = arena_alloc(arena, (size_t)*capacity, item_bytes);
    return items ? memcpy(larger, items, (size_t)count * item_bytes) : larger;
}
