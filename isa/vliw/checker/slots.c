// The rules on which slots of a bundle an operation may fill, and what each slot may write.
#include "isa/vliw/checker/check.h"

static void check_exists(VliwChecker *check, const VliwAluOp *op) {
    const VliwOpInfo *info = vliw_op_info(op->opcode);
    Arch arch = check->target->arch;
    if ((arch == ARCH_VLIW5 ? info->vliw5_slots : info->vliw4_slots) == SLOTS_ABSENT) {
        check_fail(check, VLIW_RULE_MISSING_OPERATION, op->location, "%s has no %s",
                   arch_name(arch), info->name);
        return;
    }
    check_fail(check, VLIW_RULE_MISSING_OPERATION, op->location,
               "this chip has no %s, so it can't run %s",
               info->flags & OP_DOUBLE ? "doubles" : "fused multiply-add", info->name);
    check_blame_chip(check);
}

// Reports once for each operation, at the first of its slots that is there.
static void check_wide(VliwChecker *check, const VliwAluOp *op, VliwSlots slots) {
    int first = vliw_first_slot(op, check->target);
    int count = slots == SLOTS_PAIR ? 2 : slots == SLOTS_THREE ? 3 : 4;
    bool is_replicated = vliw_op_info(op->opcode)->vliw5_slots == SLOTS_T;
    const VliwAluOp *leader = NULL;
    int missing = -1;
    for (int slot = first + count - 1; slot >= first; slot--) {
        const VliwAluOp *part = vliw_op_in_slot(check->bundle, slot);
        if (part && part->opcode == op->opcode)
            leader = part;
        else
            missing = slot;
    }
    const char *span = count == 4   ? "all of x, y, z and w"
                       : count == 3 ? "x, y and z"
                       : first      ? "z and w"
                                    : "x and y";
    if (missing >= 0 && (!leader || leader == op))
        check_fail(check, VLIW_RULE_WIDE_OPERATION, op->location,
                   "%s is one operation that takes %s on %s, but slot %c doesn't hold it%s",
                   check_op_name(op), span, arch_name(check->target->arch),
                   check_slot_letter(missing),
                   is_replicated ? ": write it in each, with the same sources, and ____ where the "
                                   "result isn't wanted"
                                 : "");
    else if (is_replicated && leader && !vliw_same_computation(leader, op))
        check_fail(check, VLIW_RULE_WIDE_OPERATION, op->location,
                   "the slots of %s work together on one value, so this one needs the same sources "
                   "as slot %c",
                   check_op_name(op), check_slot_letter(leader->slot));
}

// No slot is encoded: the hardware fills the destination's vector slot first, and t only after it.
static void check_lands_in_t(VliwChecker *check, const VliwAluOp *op) {
    if (op->destination.kind == OPERAND_NONE) {
        if (check->bundle->ops[0].slot == VLIW_SLOT_T)
            check_fail(
                check, VLIW_RULE_T_SLOT, op->location,
                "%s can run in any slot, and the hardware gives it t only when a vector slot "
                "is taken; here all four are free, so write it in one of them",
                check_op_name(op));
    } else if (!vliw_op_in_slot(check->bundle, op->destination.channel)) {
        char channel = check_slot_letter(op->destination.channel);
        check_fail(
            check, VLIW_RULE_T_SLOT, op->location,
            "%s can run in any slot, and the hardware gives it t only when its destination's "
            "slot is taken; slot %c is free, so write it there, or fill %c with a NOP",
            check_op_name(op), channel, channel);
    }
}

static void check_slot_class(VliwChecker *check, const VliwAluOp *op) {
    VliwSlots slots = vliw_op_slots(op->opcode, check->target);
    bool in_t = op->slot == VLIW_SLOT_T;
    if (slots == SLOTS_ABSENT)
        check_exists(check, op);
    else if (in_t && check->target->arch == ARCH_VLIW4)
        check_fail(check, VLIW_RULE_SLOTS, op->location,
                   "VLIW4 has no t slot: its bundles hold x, y, z and w, which share t's work");
    else if (slots == SLOTS_T && !in_t)
        check_fail(check, VLIW_RULE_SLOTS, op->location,
                   "%s runs only in the t slot, not in %c: of VLIW5's five units, only t has the "
                   "circuits for transcendentals, 32-bit integer multiplies and most conversions",
                   check_op_name(op), check_slot_letter(op->slot));
    else if (slots == SLOTS_X && op->slot != 0)
        check_fail(check, VLIW_RULE_SLOTS, op->location, "%s runs only in slot x, not in %c",
                   check_op_name(op), check_slot_letter(op->slot));
    else if (in_t && slots == SLOTS_ANY)
        check_lands_in_t(check, op);
    else if (in_t && slots != SLOTS_T)
        check_fail(check, slots == SLOTS_VECTOR ? VLIW_RULE_SLOTS : VLIW_RULE_WIDE_OPERATION,
                   op->location,
                   "%s can't run in the t slot: only the vector units x, y, z and w have it",
                   check_op_name(op));
    else if (op->opcode == (op->slot < 2 ? VLIW_INTERP_Z : VLIW_INTERP_X))
        check_fail(check, VLIW_RULE_INTERPOLATION, op->location, "%s takes slots %s, not %c",
                   check_op_name(op), op->slot < 2 ? "z and w" : "x and y",
                   check_slot_letter(op->slot));
    else if (slots >= SLOTS_PAIR)
        check_wide(check, op, slots);
}

static bool same_destination(const VliwOperand *a, const VliwOperand *b) {
    return vliw_is_register(a) && vliw_same_operand(a, b);
}

static void check_destination(VliwChecker *check, const VliwAluOp *op) {
    const VliwOperand *destination = &op->destination;
    if (destination->kind == OPERAND_NONE)
        return;
    if (!vliw_is_register(destination) || vliw_op_is(op, OP_LDS)) {
        check_fail(check, VLIW_RULE_REGISTERS, op->location, "%s can't write %s", check_op_name(op),
                   check_operand_name(check, destination));
        return;
    }
    if (op->slot != VLIW_SLOT_T && destination->channel != op->slot)
        check_fail(check, VLIW_RULE_CHANNELS, op->location,
                   "slot %c can't write %s: a vector slot is wired to its own channel of every "
                   "register. Write a .%c, or move the operation to slot %c%s",
                   check_slot_letter(op->slot), check_operand_name(check, destination),
                   check_slot_letter(op->slot), check_slot_letter(destination->channel),
                   check->target->arch == ARCH_VLIW5 ? " or to t" : "");
    for (const VliwAluOp *other = check->bundle->ops; other < op; other++)
        if (same_destination(destination, &other->destination))
            check_fail(check, VLIW_RULE_SAME_DESTINATION, op->location,
                       "slots %c and %c both write %s: a bundle's operations finish together, so "
                       "neither would come last",
                       check_slot_letter(other->slot), check_slot_letter(op->slot),
                       check_operand_name(check, destination));
}

static void check_company(VliwChecker *check, const VliwAluOp *op) {
    const unsigned exclusive = OP_PREDICATE | OP_KILL | OP_LDS;
    if (vliw_op_is(op, OP_ALONE) && check->bundle->op_count > 1)
        check_fail(check, VLIW_RULE_EXCLUSIVE, op->location,
                   "%s must have its bundle to itself: the wavefront stops there until the rest of "
                   "its group arrives",
                   check_op_name(op));
    if (op > check->bundle->ops && op[-1].slot >= op->slot)
        check_fail(
            check, VLIW_RULE_SLOTS, op->location,
            op[-1].slot == op->slot
                ? "slot %c is used twice in this bundle: each slot is one unit, which does one "
                  "operation at a time"
                : "slot %c is out of place: operations are stored in the order x, y, z, w, t",
            check_slot_letter(op->slot));
    for (const VliwAluOp *other = check->bundle->ops; other < op && vliw_op_is(op, exclusive);
         other++) {
        if (vliw_op_is(other, exclusive) &&
            !(vliw_op_is(op, OP_KILL) && vliw_op_is(other, OP_KILL))) {
            check_fail(check, VLIW_RULE_EXCLUSIVE, op->location,
                       "%s can't share a bundle with %s: a bundle holds one operation that sets "
                       "the predicate, or one that uses local memory (LDS), or else kills",
                       check_op_name(op), check_op_name(other));
            break;
        }
    }
}

void check_slots(VliwChecker *check) {
    if (check->bundle->op_count == 0)
        check_fail(check, VLIW_RULE_SLOTS, check->cf->location,
                   "a bundle holds at least one operation");
    FOR_EACH_OP (op, check->bundle) {
        check_company(check, op);
        check_slot_class(check, op);
        check_destination(check, op);
    }
}
