#include "isa/vliw/machine/nesting.h"

#include "support/numbers.h"

int vliw_cf_pops(const VliwCf *cf) {
    switch (cf->kind) {
    case CF_POP:
        return cf->pop_count;
    case CF_ALU_POP_AFTER:
        return 1;
    case CF_ALU_POP2_AFTER:
        return 2;
    default:
        return 0;
    }
}

bool vliw_cf_has_target(VliwCfKind kind) {
    return kind == CF_JUMP || kind == CF_ELSE ||
           (kind >= CF_LOOP_START && kind <= CF_LOOP_CONTINUE);
}

bool vliw_nesting_pop(const VliwNesting *nesting, VliwOpen *open, int count) {
    for (; count > 0; count--) {
        if (open->innermost == open->loop)
            return false;
        *open = nesting->before[open->innermost];
    }
    return true;
}

VliwNesting vliw_nesting(Arena *arena, const VliwProgram *program) {
    int count = program->code.count;
    VliwNesting nesting = {ARENA_ARRAY(arena, VliwOpen, count + 1), ARENA_ARRAY(arena, int, count)};
    VliwOpen open = {.innermost = -1, .loop = -1};
    for (int i = 0; i < count; i++) {
        const VliwCf *cf = &program->code.items[i];
        nesting.before[i] = open;
        nesting.loop_end[i] = -1;
        if (vliw_cf_pushes(cf->kind)) {
            open.pushes++;
            open.innermost = i;
        } else if (cf->kind == CF_LOOP_START) {
            open.loops++;
            open.innermost = open.loop = i;
        } else if (cf->kind == CF_LOOP_END && open.loop >= 0) {
            nesting.loop_end[open.loop] = i;
            open = nesting.before[open.loop];
        } else {
            vliw_nesting_pop(&nesting, &open, vliw_cf_pops(cf));
        }
    }
    nesting.before[count] = open;
    return nesting;
}

int vliw_stack_entry_elements(const Target *target) {
    return target->wave_size == 32 ? 8 : 4;
}

int vliw_stack_elements(const Target *target, int pushes, int loops) {
    if (pushes + loops == 0)
        return 0;
    int reserved = (pushes > 0 ? 1 : 0) + (target->arch == ARCH_VLIW4 ? 2 : 0);
    return vliw_stack_entry_elements(target) * loops + pushes + reserved;
}

int vliw_stack_size(const VliwProgram *program, const VliwNesting *nesting) {
    int peak = 0;
    for (const VliwOpen *open = nesting->before; open <= nesting->before + program->code.count;
         open++)
        peak = max_int(peak, vliw_stack_elements(&program->target, open->pushes, open->loops));
    return (int)divide_up(peak, 4);
}
