// One compile for sibling chips, which differ only in what most kernels don't use.
#include "isa/compile.h"

#include "isa/vliw/checker/checker.h"
#include "isa/vliw/compiler/emit/errata.h"
#include "isa/vliw/summary/summary.h"

#include <string.h>

bool isa_are_siblings(const Target *a, const Target *b) {
    // Later generations' chips differ in more than their rates.
    return a->generation == b->generation && a->generation <= GENERATION_GCN1 &&
           a->wave_size == b->wave_size && a->max_group_size == b->max_group_size;
}

// GCN 1's chips differ in the rates of fused multiply-adds and of doubles. LLVM's scheduler knows
// the first only for the steps of an exact division.
static Program *reuse_gcn(Arena *arena, const Program *program, const Target *target) {
    if (program->asks_fma_rate)
        return NULL;
    for (int i = 0; i < program->instructions.count; i++) {
        const char *mnemonic = program->instructions.items[i].mnemonic;
        if (strstr(mnemonic, "f64") || strstr(mnemonic, "v_div_"))
            return NULL;
    }
    Program *reused = arena_copy(arena, program, sizeof *program);
    reused->target = *target;
    char *listing = arena_strdup(arena, program->listing); // it names its chip, in as many letters
    memcpy(strstr(listing, "; .target ") + strlen("; .target "), target->name,
           strlen(target->name));
    reused->listing = listing;
    return reused;
}

static bool works_around_erratum(const VliwProgram *program) {
    for (int i = 0; i < program->code.count; i++)
        if (program->code.items[i].kind == CF_PUSH)
            return true;
    return false;
}

// The checker knows what each chip lacks.
static Program *reuse_vliw(Arena *arena, const Program *program, const Target *target) {
    if (program->target.has_push_erratum > target->has_push_erratum &&
        works_around_erratum(program->vliw))
        return NULL;
    VliwProgram *code = arena_copy(arena, program->vliw, sizeof *code);
    code->target = *target;
    vliw_work_around_errata(arena, code);
    Arena *scratch = arena_create();
    bool is_legal = vliw_check(scratch, code).count == 0;
    arena_destroy(scratch);
    if (!is_legal)
        return NULL;
    Program *reused = vliw_summarize(arena, code); // the listing names its chip
    reused->slice = program->slice;
    return reused;
}

Program *isa_reuse(Arena *arena, const Program *program, const Target *target) {
    // A faster fused multiply-add would be chosen where this code has none.
    if (program->emitted || !isa_are_siblings(&program->target, target) ||
        target->has_fast_fma > program->target.has_fast_fma)
        return NULL;
    return program->vliw ? reuse_vliw(arena, program, target) : reuse_gcn(arena, program, target);
}
