// Operations on a group's local memory. The lanes take their turns in order.
#include "isa/vliw/emulator/state.h"

// The atomics come in this order in the table, without a result and then with one.
static const NeutralAtomic atomics[] = {ATOMIC_ADD,
                                        ATOMIC_SUBTRACT,
                                        ATOMIC_MIN_SIGNED,
                                        ATOMIC_MIN_UNSIGNED,
                                        ATOMIC_MAX_SIGNED,
                                        ATOMIC_MAX_UNSIGNED,
                                        ATOMIC_AND,
                                        ATOMIC_OR,
                                        ATOMIC_XOR,
                                        ATOMIC_EXCHANGE,
                                        ATOMIC_COMPARE_EXCHANGE};
_Static_assert(VLIW_LDS_CMP_XCHG_RET - VLIW_LDS_ADD_RET + 1 == COUNT_OF(atomics), "one for each");

static uint32_t new_value(VliwOpcode opcode, uint32_t old, uint32_t second, uint32_t third) {
    if (opcode < VLIW_LDS_ADD)
        return second;
    NeutralAtomic atomic =
        atomics[opcode - (opcode >= VLIW_LDS_ADD_RET ? VLIW_LDS_ADD_RET : VLIW_LDS_ADD)];
    // LDS_CMP_XCHG_RET takes the comparand, and then the value.
    return atomic_result(atomic, old, atomic == ATOMIC_COMPARE_EXCHANGE ? third : second, second);
}

// The second word of LDS_READ2_RET and LDS_WRITE_REL.
static bool move_second_word(Emulator *machine, EmulatedWave *wave, const VliwAluOp *op,
                             const uint32_t *const sources[3], const EmulatedAccess *access) {
    int lane = access->lane;
    uint32_t address =
        access->writes ? sources[0][lane] + 4 * (uint32_t)op->lds_offset_dwords : sources[1][lane];
    uint8_t *bytes = machine_locate(machine, &machine->local, access, address, 4, 4);
    if (bytes && access->writes)
        vliw_store_bytes(bytes, sources[2][lane], 4);
    else if (bytes)
        wave->queues[1][wave->queue_tails[1]][lane] = vliw_load_bytes(bytes, 4);
    return bytes;
}

bool run_lds_op(Emulator *machine, EmulatedWave *wave, const VliwAluOp *op,
                const uint32_t *const sources[3], ExecMask lanes) {
    VliwOpcode opcode = op->opcode;
    int size = vliw_lds_bytes(opcode);
    bool returns = vliw_op_is(op, OP_RETURNS);
    bool is_signed = opcode == VLIW_LDS_BYTE_READ_RET || opcode == VLIW_LDS_SHORT_READ_RET;
    bool has_two_words = opcode == VLIW_LDS_READ2_RET || opcode == VLIW_LDS_WRITE_REL;
    EmulatedAccess access = {
        .wave = wave, .location = op->location, .writes = opcode >= VLIW_LDS_WRITE};
    while (lanes) {
        int lane = access.lane = take_lane(&lanes);
        uint8_t *bytes =
            machine_locate(machine, &machine->local, &access, sources[0][lane], size, size);
        if (!bytes)
            return false;
        uint32_t old = vliw_load_bytes(bytes, size);
        if (access.writes)
            vliw_store_bytes(bytes, new_value(opcode, old, sources[1][lane], sources[2][lane]),
                             size);
        if (returns)
            wave->queues[0][wave->queue_tails[0]][lane] =
                is_signed ? vliw_sign_extend(old, size) : old;
        if (has_two_words && !move_second_word(machine, wave, op, sources, &access))
            return false;
    }
    wave->queue_tails[0] += returns;
    wave->queue_tails[1] += opcode == VLIW_LDS_READ2_RET;
    machine->run->counts.lds_ops++;
    return true;
}
