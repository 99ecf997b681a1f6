#include "isa/vliw/compiler/emit/errata.h"

#include "isa/vliw/machine/nesting.h"

// The errata of ALU_PUSH_BEFORE: on Cayman in nested loops, elsewhere at a stack entry's edge.
static bool needs_separate_push(const VliwProgram *program, const VliwNesting *nesting, int index) {
    const Target *target = &program->target;
    VliwOpen open = nesting->before[index];
    if (program->code.items[index].kind != CF_ALU_PUSH_BEFORE)
        return false;
    if (target->arch == ARCH_VLIW4)
        return open.loops >= 2;
    int elements = vliw_stack_elements(target, open.pushes + 1, open.loops);
    return target->has_push_erratum && elements % vliw_stack_entry_elements(target) < 2;
}

static void separate_pushes(Arena *arena, VliwProgram *program, const int *new_addresses) {
    VliwProgram old = *program;
    program->code.count = program->code.capacity = new_addresses[old.code.count];
    program->code.items = ARENA_ARRAY(arena, VliwCf, program->code.count);
    for (int i = 0; i < old.code.count; i++) {
        VliwCf cf = old.code.items[i];
        int address = new_addresses[i];
        if (vliw_cf_has_target(cf.kind))
            cf.address = new_addresses[cf.address];
        if (new_addresses[i + 1] > address + 1) {
            program->code.items[address] = (VliwCf){.kind = CF_PUSH,
                                                    .address = address + 1,
                                                    .location = cf.location,
                                                    .ir_block = cf.ir_block};
            address++;
            cf.kind = CF_ALU;
        }
        program->code.items[address] = cf;
    }
}

void vliw_work_around_errata(Arena *arena, VliwProgram *program) {
    Arena *scratch = arena_create();
    int count = program->code.count;
    VliwNesting nesting = vliw_nesting(scratch, program);
    int *new_addresses = ARENA_ARRAY(scratch, int, count + 1);
    for (int i = 0; i < count; i++)
        new_addresses[i + 1] = new_addresses[i] + 1 + needs_separate_push(program, &nesting, i);
    if (new_addresses[count] > count)
        separate_pushes(arena, program, new_addresses);
    arena_destroy(scratch);
}
