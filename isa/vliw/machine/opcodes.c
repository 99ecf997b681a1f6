#include "isa/vliw/machine/opcodes.h"

static const VliwOpInfo operations[] = {
#define X(id, name, sources, vliw5, vliw4, flags)                                                  \
    {name, sources, SLOTS_##vliw5, SLOTS_##vliw4, flags},
    VLIW_OPCODES(X)
#undef X
};

const VliwOpInfo *vliw_op_info(VliwOpcode opcode) {
    return &operations[opcode];
}

VliwSlots vliw_op_slots(VliwOpcode opcode, const Target *target) {
    const VliwOpInfo *info = &operations[opcode];
    if ((info->flags & OP_DOUBLE && !target->has_doubles) ||
        (opcode == VLIW_FMA && !target->has_fma))
        return SLOTS_ABSENT;
    return target->arch == ARCH_VLIW5 ? info->vliw5_slots : info->vliw4_slots;
}
