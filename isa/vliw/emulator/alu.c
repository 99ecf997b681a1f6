// Runs one bundle, in three steps as the hardware does: every slot reads, every slot computes, and
// only then does any slot write. All lanes compute; the mask decides which of them write.
#include "isa/vliw/emulator/state.h"
#include "isa/vliw/machine/evaluate.h"

#include <math.h>

static const uint32_t *broadcast(uint32_t *storage, uint32_t bits, int count) {
    for (int lane = 0; lane < count; lane++)
        storage[lane] = bits;
    return storage;
}

// A window may reach past its buffer's end, where the hardware reads zeros.
static uint32_t constant_value(const Emulator *machine, const VliwCf *clause,
                               const VliwOperand *source) {
    const VliwKcacheLock *lock = &clause->locks[source->lock];
    const MappedRegion *buffer = &machine->constants[lock->buffer];
    uint32_t offset =
        (uint32_t)((lock->first + source->index) * VLIW_CONSTANT_BYTES + 4 * source->channel);
    uint8_t word[4] = {0};
    for (uint32_t i = 0; i < 4 && offset + i < buffer->size; i++)
        word[i] = buffer->bytes[offset + i];
    return vliw_load_bytes(word, 4);
}

static ExecMask lanes_of(const EmulatedWave *wave, const VliwAluOp *op) {
    if (op->predicate == PREDICATE_OFF)
        return wave->active;
    return wave->active & (op->predicate == PREDICATE_TRUE ? wave->predicate : ~wave->predicate);
}

// A lane's word of R[index + AR]. NULL, with an error, outside the thread's registers.
static uint32_t *relative_word(Emulator *machine, EmulatedWave *wave, const VliwAluOp *op,
                               const VliwOperand *operand, int lane) {
    int64_t gpr = operand->index + (int64_t)(int32_t)wave->index_register[lane];
    if (gpr >= 0 && gpr < machine->gpr_count)
        return &wave->gprs[gpr][operand->channel][lane];
    machine_report(machine, DIAGNOSTIC_ERROR, &(EmulatedAccess){wave, lane, op->location, false},
                   "indexes a private array out of bounds: it would be in R%lld, and the thread "
                   "has %d registers",
                   (long long)gpr, machine->gpr_count);
    return NULL;
}

static const uint32_t *gather_relative(Emulator *machine, EmulatedWave *wave, const VliwAluOp *op,
                                       const VliwOperand *source, uint32_t *storage) {
    broadcast(storage, VLIW_POISON, wave->lane_count);
    for (ExecMask rest = lanes_of(wave, op); rest;) {
        int lane = take_lane(&rest);
        const uint32_t *word = relative_word(machine, wave, op, source, lane);
        if (!word)
            return NULL;
        storage[lane] = *word;
    }
    return storage;
}

static const uint32_t *read_operand(Emulator *machine, EmulatedWave *wave, const VliwCf *clause,
                                    const VliwAluOp *op, const VliwOperand *source,
                                    uint32_t *storage) {
    switch (source->kind) {
    case OPERAND_GPR:
        return source->relative ? gather_relative(machine, wave, op, source, storage)
                                : wave->gprs[source->index][source->channel];
    case OPERAND_TEMPORARY:
        return wave->temporaries[source->index][source->channel];
    case OPERAND_PV:
        return wave->results[wave->last_results][source->channel];
    case OPERAND_PS:
        return wave->results[wave->last_results][VLIW_SLOT_T];
    case OPERAND_QUEUE:
        return wave->queues[source->index][wave->queue_heads[source->index]];
    case OPERAND_KCACHE:
        return broadcast(storage, constant_value(machine, clause, source), wave->lane_count);
    default:
        return broadcast(storage, source->bits, wave->lane_count);
    }
}

// With a modifier, even a move is float arithmetic, and flushes a denormal.
static const uint32_t *apply_modifiers(const VliwAluOp *op, const VliwOperand *source,
                                       const uint32_t *values, uint32_t *storage, int count) {
    uint32_t kept = source->absolute ? ~VLIW_SIGN_BIT : UINT32_MAX,
             flipped = source->negate ? VLIW_SIGN_BIT : 0;
    bool flushes = !vliw_op_is(op, OP_DOUBLE) && vliw_op_is(op, OP_FLOAT_IN);
    for (int lane = 0; lane < count; lane++)
        storage[lane] =
            ((flushes ? float_bits(vliw_float(values[lane])) : values[lane]) & kept) ^ flipped;
    return storage;
}

static void apply_output_modifiers(const VliwAluOp *op, uint32_t *results, int count) {
    static const float factors[] = {
        [SCALE_NONE] = 1, [SCALE_TIMES_2] = 2, [SCALE_TIMES_4] = 4, [SCALE_HALF] = 0.5F};
    for (int lane = 0; lane < count; lane++) {
        float value = vliw_float(results[lane]) * factors[op->scale];
        if (op->clamp)
            value = value > 1 ? 1 : value > 0 ? value : 0;
        results[lane] = vliw_float_result(value);
    }
}

static ExecMask nonzero_lanes(const uint32_t *values, int count) {
    ExecMask mask = 0;
    for (int lane = 0; lane < count; lane++)
        mask |= (ExecMask)(values[lane] != 0) << lane;
    return mask;
}

static void write_lanes(const EmulatedWave *wave, uint32_t *destination, const uint32_t *values,
                        ExecMask lanes) {
    if (lanes == wave->present) {
        memcpy(destination, values, sizeof *values * (size_t)wave->lane_count);
        return;
    }
    while (lanes) {
        int lane = take_lane(&lanes);
        destination[lane] = values[lane];
    }
}

static bool write_result(Emulator *machine, EmulatedWave *wave, const VliwAluOp *op,
                         const uint32_t *results, ExecMask lanes) {
    const VliwOperand *destination = &op->destination;
    if (destination->kind == OPERAND_TEMPORARY)
        write_lanes(wave, wave->temporaries[destination->index][destination->channel], results,
                    lanes);
    else if (destination->kind == OPERAND_GPR && !destination->relative)
        write_lanes(wave, wave->gprs[destination->index][destination->channel], results, lanes);
    while (destination->relative && lanes) {
        int lane = take_lane(&lanes);
        uint32_t *word = relative_word(machine, wave, op, destination, lane);
        if (!word)
            return false;
        *word = results[lane];
    }
    return true;
}

// What an operation changes besides its destination.
static void apply_effects(EmulatedWave *wave, const VliwAluOp *op, const uint32_t *results,
                          ExecMask lanes) {
    for (int i = 0; i < 3; i++)
        if (op->sources[i].pop)
            wave->queue_heads[op->sources[i].index]++;
    if (op->opcode == VLIW_MOVA_INT)
        write_lanes(wave, wave->index_register, results, lanes);
    if (!vliw_op_is(op, OP_PREDICATE | OP_KILL))
        return;
    ExecMask holds = nonzero_lanes(results, wave->lane_count) & lanes;
    if (vliw_op_is(op, OP_KILL))
        wave->real &= ~holds; // it runs on, for its neighbours' derivatives
    if (op->update_predicate)
        wave->predicate = (wave->predicate & ~lanes) | holds;
    if (op->update_exec_mask)
        wave->next_active = (wave->next_active & ~lanes) | holds;
}

bool run_bundle(Emulator *machine, EmulatedWave *wave, const VliwCf *clause,
                const VliwBundle *bundle) {
    Lanes storage[VLIW_MAX_SLOTS][3];
    BundleSources sources = {{NULL}};
    ExecMask lanes[VLIW_MAX_SLOTS];
    Lanes *results = wave->results[!wave->last_results];
    FOR_EACH_OP (op, bundle) {
        lanes[op->slot] = lanes_of(wave, op);
        for (int i = 0, count = vliw_source_count(op); i < 3; i++) {
            const VliwOperand *source = &op->sources[i];
            uint32_t *own = storage[op->slot][i];
            const uint32_t *values =
                i < count ? read_operand(machine, wave, clause, op, source, own) : wave->returned;
            if (!values)
                return false;
            bool is_modified = i < count && (source->negate || source->absolute);
            sources[op->slot][i] =
                is_modified ? apply_modifiers(op, source, values, own, wave->lane_count) : values;
        }
    }
    FOR_EACH_OP (op, bundle) {
        if (vliw_op_is(op, OP_LDS)) {
            if (!run_lds_op(machine, wave, op, sources[op->slot], lanes[op->slot]))
                return false;
        } else if (!vliw_evaluate_lanes(op->opcode, sources[op->slot], results[op->slot],
                                        wave->lane_count)) {
            run_wide_op(machine, wave, op, sources, results[op->slot]);
        }
        if (op->clamp || op->scale != SCALE_NONE)
            apply_output_modifiers(op, results[op->slot], wave->lane_count);
    }
    FOR_EACH_OP (op, bundle) {
        if (!write_result(machine, wave, op, results[op->slot], lanes[op->slot]))
            return false;
        apply_effects(wave, op, results[op->slot], lanes[op->slot]);
    }
    wave->last_results = !wave->last_results;
    return true;
}
