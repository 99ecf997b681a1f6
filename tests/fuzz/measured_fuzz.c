// Any bytes as a profiler's CSV.
#include "driver/profile/measured.h"

#include <assert.h>
#include <math.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena *arena = arena_create();
    Diagnostics diagnostics = {.arena = arena};
    SourceFile file = {"fuzz.csv", arena_strndup(arena, (const char *)data, size), size};
    MeasuredRows rows = measured_parse(arena, file, &diagnostics);
    assert((rows.count == 0) == diagnostics_failed(&diagnostics));
    for (int i = 0; i < rows.count; i++)
        assert(isfinite(rows.items[i].seconds) && rows.items[i].calls >= 1);
    arena_destroy(arena);
    return 0;
}
