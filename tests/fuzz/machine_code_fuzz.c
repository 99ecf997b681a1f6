// Any bytes as GCN assembly, a code object or a bundle, read for the cards that they name.
#include "isa/gcn/read/read.h"

#include <stdlib.h>
#include <string.h>

static void check(const Program *program) {
    int covered = 0;
    for (int i = 0; i < program->blocks.count; i++) {
        const Block *block = &program->blocks.items[i];
        if (block->first_instruction != covered || block->instruction_count < 1)
            abort();
        covered += block->instruction_count;
        for (int k = 0; k < block->successors.count; k++)
            if (block->successors.items[k] >= program->blocks.count)
                abort();
    }
    if (!covered || covered != program->instructions.count)
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    // Repeating text without end is the assembler's right. A worker's limits stop it.
    Arena *arena = arena_create();
    char *text = memcpy(arena_alloc(arena, size + 1, 1), data, size);
    SourceFile file = {"fuzz.s", text, size};
    bool reads = gcn_claims_listing(&file) && !strcasestr(text, ".rep");
    GpuList gpus = reads ? gcn_listing_gpus(arena, &file) : (GpuList){0};
    for (int i = 0; i < gpus.count; i++) {
        Diagnostics diagnostics = {.arena = arena};
        ProgramList programs = gcn_read_listing(arena, &file, &gpus.items[i]->target, &diagnostics);
        if (!programs.count && !diagnostics_failed(&diagnostics))
            abort();
        for (int k = 0; k < programs.count; k++)
            check(programs.items[k]);
    }
    arena_destroy(arena);
    return 0;
}
