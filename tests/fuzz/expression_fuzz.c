// Any text either gets exactly one error, or is an expression whose packing is legal on both
// architectures.
#include "isa/vliw/checker/checker.h"
#include "isa/vliw/expression/pack.h"
#include "isa/vliw/expression/trial.h"

#include <stdint.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena *arena = arena_create();
    Diagnostics diagnostics = {.arena = arena};
    const Formula *formula =
        formula_parse(arena, arena_strndup(arena, (const char *)data, size), &diagnostics);
    if (diagnostics.count != (formula ? 0 : 1))
        abort();
    const Target *target = &gpu_find(size % 2 ? "hd5870" : "hd6970")->target;
    const VliwProgram *program =
        formula ? formula_pack(arena, formula, target, size % 3 == 0, &diagnostics) : NULL;
    if (program && vliw_check(arena, program).count)
        abort();
    if (program)
        formula_try(arena, formula, program, program, &(FormulaTrials){0}, &diagnostics);
    arena_destroy(arena);
    return 0;
}
