// The rules of control flow: pushes and pops that pair up, and jumps that leave the stack as their
// target expects it.
#include "isa/vliw/checker/check.h"
#include "isa/vliw/listing/syntax.h"

static const char *cf_name(const VliwChecker *check) {
    return vliw_cf_words.names[check->cf->kind];
}

static void check_push_erratum(VliwChecker *check, VliwOpen open) {
    const Target *target = check->target;
    int elements = vliw_stack_elements(target, open.pushes + 1, open.loops);
    if (target->arch == ARCH_VLIW4 && open.loops > 1) {
        check_fail(check, VLIW_RULE_PUSH_ERRATUM, check->cf->location,
                   "on VLIW4, ALU_PUSH_BEFORE is unreliable inside nested loops: write a PUSH and "
                   "then a plain ALU clause");
    } else if (target->arch == ARCH_VLIW5 && target->has_push_erratum &&
               elements % vliw_stack_entry_elements(target) <= 1) {
        check_fail(
            check, VLIW_RULE_PUSH_ERRATUM, check->cf->location,
            "on this chip, ALU_PUSH_BEFORE is unreliable where the push starts a new entry of "
            "the stack, as it does here: write a PUSH and then a plain ALU clause");
        check_blame_chip(check);
    }
}

static void check_branch(VliwChecker *check, const VliwNesting *nesting, int index) {
    const VliwCf *cf = check->cf;
    VliwOpen open = nesting->before[index];
    if (cf->address <= index || cf->address >= check->program->code.count)
        check_fail(check, VLIW_RULE_JUMPS, cf->location,
                   "%s must go forward, to an instruction of the program: only ENDLOOP goes back",
                   cf_name(check));
    else if (!vliw_nesting_pop(nesting, &open, cf->pop_count) ||
             open.innermost != nesting->before[cf->address].innermost)
        check_fail(
            check, VLIW_RULE_JUMPS, cf->location,
            "%s pops %d when it skips to %d, which leaves other masks on the stack than if it "
            "had not skipped: it must go to the ELSE of its own `if`, or past the pop with a "
            "POP_CNT to match",
            cf_name(check), cf->pop_count, cf->address);
}

static void check_loop_address(VliwChecker *check, int wanted, const char *description) {
    if (check->cf->address != wanted)
        check_fail(check, VLIW_RULE_JUMPS, check->cf->location, "%s must name %s, which is %d",
                   cf_name(check), description, wanted);
}

static void check_in_loop(VliwChecker *check, const VliwNesting *nesting, VliwOpen open) {
    const VliwCf *cf = check->cf;
    if (open.loop < 0) {
        check_fail(check, VLIW_RULE_STACK, cf->location, "%s is not inside a loop", cf_name(check));
    } else if (cf->kind == CF_LOOP_END) {
        if (open.innermost != open.loop)
            check_fail(
                check, VLIW_RULE_STACK, cf->location,
                "the loop ends while a mask that was pushed inside it is still on the stack");
        check_loop_address(check, open.loop + 1, "the first instruction of the loop's body");
    } else if (!vliw_cf_is_alu(cf->kind) && nesting->loop_end[open.loop] >= 0) {
        check_loop_address(check, nesting->loop_end[open.loop], "its loop's ENDLOOP");
    }
}

void check_control(VliwChecker *check, const VliwNesting *nesting, int index) {
    const VliwCf *cf = check->cf;
    VliwOpen open = nesting->before[index], popped = open;
    int masks_needed = cf->kind == CF_ELSE || cf->kind == CF_ALU_ELSE_AFTER ? 1 : vliw_cf_pops(cf);
    if (!vliw_nesting_pop(nesting, &popped, masks_needed))
        check_fail(check, VLIW_RULE_STACK, cf->location,
                   "%s needs %d mask%s on the stack, from a PUSH or an ALU_PUSH_BEFORE%s",
                   cf_name(check), masks_needed, masks_needed == 1 ? "" : "s",
                   open.loops ? " in the same loop" : "");
    switch (cf->kind) {
    case CF_ALU_PUSH_BEFORE:
        check_push_erratum(check, open);
        break;
    case CF_JUMP:
    case CF_ELSE:
        check_branch(check, nesting, index);
        break;
    case CF_LOOP_START:
        if (nesting->loop_end[index] >= 0)
            check_loop_address(check, nesting->loop_end[index] + 1,
                               "the instruction after its ENDLOOP");
        break;
    case CF_LOOP_END:
    case CF_LOOP_BREAK:
    case CF_LOOP_CONTINUE:
    case CF_ALU_BREAK:
    case CF_ALU_CONTINUE:
        check_in_loop(check, nesting, open);
        break;
    case CF_SET_INDEX:
        if (index == 0 || !vliw_cf_is_alu(cf[-1].kind))
            check_fail(check, VLIW_RULE_INDEX_REGISTER, cf->location,
                       "%s must follow the ALU clause whose MOVA_INT gives the index",
                       cf_name(check));
        break;
    case CF_END:
        if (check->target->arch != ARCH_VLIW4 || index + 1 != check->program->code.count)
            check_fail(check, VLIW_RULE_PROGRAM_END, cf->location,
                       "END is the last instruction of a VLIW4 program, and stands nowhere else");
        break;
    default:
        break;
    }
}
