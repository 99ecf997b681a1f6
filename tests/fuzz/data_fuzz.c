// Feeds the reader of --arg, for several types. Loading the data must agree with spelling it out.
#include "probe/arguments/data.h"
#include "support/array.h"

#include <stdlib.h>

static void check_data(Arena *arena, const Data *data) {
    enum { MOST_SPELT_OUT = 4096 };
    data_load(data, UINT64_MAX, 8);
    const uint8_t *bytes = data->size <= MOST_SPELT_OUT ? data_bytes(arena, data) : NULL;
    for (size_t offset = 0; bytes && offset + 1 < data->size; offset++)
        if (data_load(data, offset, 2) != (uint64_t)(bytes[offset] | bytes[offset + 1] << 8))
            abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *input, size_t size) {
    static const ValueType types[] = {
        {SCALAR_OPAQUE, 1, 12}, {SCALAR_I8, 1, 1}, {SCALAR_U64, 2, 16}, {SCALAR_F32, 3, 16}};
    Arena *arena = arena_create();
    Diagnostics diagnostics = {.arena = arena};
    DataFile file = {"a", input, .size = size};
    Spelling spelling = {arena, "x", arena_strndup(arena, (const char *)input, size), &diagnostics,
                         .files = {&file, 1, 1}};
    for (int i = 0; i < COUNT_OF(types); i++) {
        Data data;
        if (data_read(&spelling, spelling.text, types[i], &data))
            check_data(arena, &data);
        data_read_value(&spelling, spelling.text, types[i],
                        ARENA_ARRAY(arena, uint8_t, types[i].bytes));
    }
    int64_t bytes;
    data_read_local(&spelling, &bytes);
    arena_destroy(arena);
    return 0;
}
