#include "probe/run/lanes.h"

enum { VECTOR_BYTES = 64 };

void value_make_varying(Arena *arena, LaneValues *value) {
    if (!value->lanes) {
        uint64_t *room = ARENA_ARRAY(arena, uint64_t, MOST_LANES + VECTOR_BYTES / sizeof *room);
        value->lanes = room + -(uintptr_t)room % VECTOR_BYTES / sizeof *room;
    }
    value->uniform = false;
}

LANEWISE static void fill(uint64_t *lanes, uint64_t bits) {
    for (int lane = 0; lane < MOST_LANES; lane++)
        lanes[lane] = bits;
}

void value_spread(Arena *arena, LaneValues *value) {
    if (!value->uniform && value->lanes)
        return;
    value_make_varying(arena, value);
    fill(value->lanes, value->scalar);
}

void value_copy(Arena *arena, LaneValues *to, const LaneValues *from) {
    if (!from->uniform) {
        value_make_varying(arena, to);
        memcpy(to->lanes, from->lanes, sizeof(uint64_t) * MOST_LANES);
    }
    uint64_t *lanes = to->lanes;
    *to = *from;
    to->lanes = lanes;
}

LANEWISE static void blend(uint64_t *restrict to, const LaneValues *from, Lanes lanes) {
    if (from->uniform)
        for (uint64_t lane = 0, scalar = from->scalar; lane < MOST_LANES; lane++)
            to[lane] = lanes >> lane & 1 ? scalar : to[lane];
    else
        for (uint64_t lane = 0; lane < MOST_LANES; lane++)
            to[lane] = lanes >> lane & 1 ? from->lanes[lane] : to[lane];
}

void value_merge(Arena *arena, LaneValues *to, const LaneValues *from, Lanes lanes) {
    Lanes kept = to->written & ~lanes;
    if (!kept) {
        value_copy(arena, to, from);
    } else if (!to->uniform || !from->uniform || to->scalar != from->scalar ||
               to->known != from->known) {
        value_spread(arena, to);
        blend(to->lanes, from, lanes);
        to->known = (to->known & ~lanes) | (from->known & lanes);
        to->chance = lanes & ~from->known ? from->chance : to->chance;
        to->shifted = false;
    }
    to->written = kept | lanes;
}

LANEWISE static Lanes equal_lanes(const uint64_t *numbers, uint64_t bits) {
    Lanes lanes = 0;
    for (uint64_t lane = 0; lane < MOST_LANES; lane++)
        lanes |= (Lanes)(numbers[lane] == bits) << lane;
    return lanes;
}

Lanes lanes_holding(const LaneValues *value, uint64_t bits) {
    if (value->uniform)
        return value->scalar == bits ? value->known : 0;
    return equal_lanes(value->lanes, bits) & value->known;
}
