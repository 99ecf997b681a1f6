// Decodes any bytes as a host program in each language, and gathers the kernels in its strings.
#include "frontend/host/programs.h"

#include <stdint.h>

static void read_as(const char *path, const uint8_t *data, size_t size) {
    Arena *arena = arena_create();
    SourceRequest request = {.path = path};
    ARRAY_PUSH(arena, &request.overlays, (SourceFile){request.path, (const char *)data, size});
    SourceReader reader = {arena, &request, &(SourceFiles){0}, &(Diagnostics){.arena = arena}};
    SourceFile host;
    HostPrograms found;
    if (source_read(&reader, request.path, &host))
        host_find_programs(arena, &reader, host, NULL, &found);
    arena_destroy(arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    read_as("host.cpp", data, size);
    read_as("host.py", data, size);
    read_as("host.rs", data, size);
    return 0;
}
