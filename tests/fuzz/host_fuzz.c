// Decodes any bytes as a host program, and gathers the OpenCL in its strings.
#include "frontend/host/programs.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena *arena = arena_create();
    SourceRequest request = {.path = "host.cpp"};
    ARRAY_PUSH(arena, &request.overlays, (SourceFile){request.path, (const char *)data, size});
    SourceReader reader = {arena, &request, &(SourceFiles){0}, &(Diagnostics){.arena = arena}};
    SourceFile host;
    HostPrograms found;
    if (source_read(&reader, request.path, &host))
        host_find_programs(arena, &reader, host, NULL, &found);
    arena_destroy(arena);
    return 0;
}
