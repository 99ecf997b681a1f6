#include "isa/vliw/compiler/repack/lift.h"

#include "isa/vliw/compiler/repack/substitute.h"
#include "isa/vliw/machine/usage.h"

// What lasts from one bundle to the next.
typedef struct {
    const VliwCf *clause;
    Word forwarded[VLIW_MAX_SLOTS];
    ARRAY(Word) queues[2];
    int popped[2];
} LiftedClause;

static int preset_registers(const Kernel *kernel) {
    return kernel->stage == STAGE_VERTEX  ? 1 + kernel->inputs.count
           : kernel->stage == STAGE_PIXEL ? 3
                                          : 2;
}

Word lift_register(Lifter *lifter, const MaskedThreads *threads, int gpr, int channel) {
    Word word = threads->registers[gpr][channel];
    if (word.kind == WORD_NONE && gpr < preset_registers(lifter->program->kernel))
        return builder_input(&lifter->builder, gpr, channel);
    return word;
}

static Word lift_source(Lifter *lifter, const LiftedClause *clause, const VliwOperand *source) {
    switch (source->kind) {
    case OPERAND_GPR:
    case OPERAND_TEMPORARY: {
        // A listing without a kernel around it may keep its inputs in any register.
        Word word = lifter->active.registers[vliw_register_number(source)][source->channel];
        return word.kind != WORD_NONE
                   ? word
                   : builder_input(&lifter->builder, source->index, source->channel);
    }
    case OPERAND_KCACHE: {
        const VliwKcacheLock *lock = &clause->clause->locks[source->lock];
        return word_uniform(lock->buffer, 4 * (lock->first + source->index) + source->channel);
    }
    case OPERAND_PV:
        return clause->forwarded[source->channel];
    case OPERAND_PS:
        return clause->forwarded[VLIW_SLOT_T];
    case OPERAND_QUEUE:
        return clause->queues[source->index].items[clause->popped[source->index]];
    case OPERAND_PARAM:
        return (Word){.kind = WORD_PARAM, .id = (uint32_t)(4 * source->index + source->channel)};
    default:
        return word_int(source->bits);
    }
}

static bool can_lift(Lifter *lifter, const VliwAluOp *op) {
    const char *name = vliw_op_info(op->opcode)->name, *obstacle = NULL;
    const Target *target = lifter->builder.graph->target;
    if (vliw_op_slots(op->opcode, target) == SLOTS_ABSENT && !substitute_exists(op->opcode))
        return diagnose(lifter->diagnostics, DIAGNOSTIC_UNSUPPORTED, op->location, "%s has no %s",
                        target->name, name);
    if (op->opcode == VLIW_MOVA_INT)
        obstacle = "relative addressing";
    else if (op->predicate != PREDICATE_OFF ||
             (vliw_op_is(op, OP_PREDICATE) &&
              (!op->update_exec_mask || op->destination.kind != OPERAND_NONE)))
        obstacle = "predicated operations";
    return !obstacle ||
           diagnose(lifter->diagnostics, DIAGNOSTIC_ERROR, op->location,
                    "a listing with %s can be analysed as it is, but not repacked", obstacle);
}

static void describe_effects(Lifter *lifter, LiftedClause *clause, Operation *op) {
    unsigned flags = op_flags(op);
    bool only_reads = op->opcode >= VLIW_LDS_READ_RET && op->opcode <= VLIW_LDS_READ2_RET;
    if (flags & (OP_LDS | OP_KILL | OP_ALONE))
        op->memory = (MemoryEffect){.spaces = (flags & OP_KILL ? 0 : MEMORY_LOCAL) |
                                              (flags & OP_LDS ? 0 : MEMORY_GLOBAL),
                                    .writes = !only_reads};
    OpGraph *graph = lifter->builder.graph;
    for (int queue = 0; flags & OP_RETURNS && queue <= (op->opcode == VLIW_LDS_READ2_RET);
         queue++) {
        op->results[queue] = graph_add_value(graph, op);
        ARRAY_PUSH(graph->arena, &clause->queues[queue], word_value(op->results[queue]));
    }
    if (flags & OP_PREDICATE) {
        graph->blocks.items[op->block].ops.count--;
        lifter->branch = op;
    }
}

// `slots` are those of one operation, and `results` gets what each yields.
static void lift_operation(Lifter *lifter, LiftedClause *clause, const VliwAluOp *slots, int count,
                           Word *results) {
    const VliwOpInfo *info = vliw_op_info(slots->opcode);
    int lanes = info->vliw5_slots == SLOTS_T ? 1 : count;
    lifter->builder.location = slots->location;
    Word words[12];
    for (int i = 0; i < lanes * info->source_count; i++) {
        const VliwOperand *source = &slots[i / info->source_count].sources[i % info->source_count];
        words[i] = lift_source(lifter, clause, source);
        words[i].negate = source->negate;
        words[i].absolute = source->absolute;
    }
    Operation *op = builder_append(&lifter->builder, KIND_ALU, lanes * info->source_count, 0);
    memcpy(op->words, words, sizeof(Word) * (size_t)op->word_count);
    op->opcode = slots->opcode;
    op->lanes = lanes;
    op->lds_offset_dwords = slots->lds_offset_dwords;
    describe_effects(lifter, clause, op);
    for (int i = 0; i < count; i++) {
        if (!vliw_has_result(&slots[i]))
            continue;
        op->clamp |= slots[i].clamp;
        op->scale = slots[i].scale != SCALE_NONE ? slots[i].scale : op->scale;
        // A double's low and high word come out of x and y, and again out of z and w.
        int index = op_has_movable_result(op) ? 0 : info->flags & OP_DOUBLE ? i % 2 : i;
        if (!op->results[index])
            op->results[index] = graph_add_value(lifter->builder.graph, op);
        bool is_empty_low_word = info->flags & OP_DOUBLE && lanes == 1 && count > 1 && i % 2 == 0;
        results[i] = is_empty_low_word ? word_int(0) : word_value(op->results[index]);
    }
}

// The packer knows only the forms that take four slots.
static void lift_single_interpolation(Lifter *lifter, LiftedClause *clause, const VliwAluOp *pair,
                                      Word *result) {
    VliwAluOp slots[4];
    Word results[4] = {0};
    for (int slot = 0; slot < 4; slot++) {
        slots[slot] = pair[slot % 2];
        slots[slot].opcode = pair->opcode == VLIW_INTERP_X ? VLIW_INTERP_XY : VLIW_INTERP_ZW;
        slots[slot].slot = slots[slot].sources[1].channel = slot;
    }
    lift_operation(lifter, clause, slots, 4, results);
    *result = results[pair->slot];
}

static int slots_of_operation(const Lifter *lifter, const VliwBundle *bundle, int first) {
    const VliwAluOp *op = &bundle->ops[first];
    VliwSlots kind = vliw_op_slots(op->opcode, &lifter->program->target);
    int most = kind == SLOTS_PAIR                          ? 2
               : kind == SLOTS_THREE || kind == SLOTS_FOUR ? 4
                                                           : 1,
        count = 1;
    while (count < most && first + count < bundle->op_count && op[count].opcode == op->opcode)
        count++;
    return count;
}

// All of a bundle's operations read before any of them writes.
static bool lift_bundle(Lifter *lifter, LiftedClause *clause, const VliwBundle *bundle) {
    Word results[VLIW_MAX_WRITTEN_OPS] = {0};
    for (int first = 0, count; first < bundle->op_count; first += count) {
        count = slots_of_operation(lifter, bundle, first);
        if (!can_lift(lifter, &bundle->ops[first]))
            return false;
        VliwOpcode opcode = bundle->ops[first].opcode;
        if (opcode == VLIW_INTERP_X || opcode == VLIW_INTERP_Z)
            lift_single_interpolation(lifter, clause, &bundle->ops[first], &results[first]);
        else if (opcode != VLIW_NOP)
            lift_operation(lifter, clause, &bundle->ops[first], count, &results[first]);
    }
    bool pops[2] = {false, false};
    FOR_EACH_OP (op, bundle) {
        Word result = results[op - bundle->ops];
        clause->forwarded[op->slot] = result.kind == WORD_NONE ? word_int(0) : result;
        if (vliw_is_register(&op->destination) && result.kind != WORD_NONE)
            lifter->active
                .registers[vliw_register_number(&op->destination)][op->destination.channel] =
                result;
        for (int i = 0; i < vliw_source_count(op); i++)
            if (op->sources[i].kind == OPERAND_QUEUE)
                pops[op->sources[i].index] |= op->sources[i].pop;
    }
    clause->popped[0] += pops[0];
    clause->popped[1] += pops[1];
    return true;
}

static Word selected_constant(int select) {
    return select == SELECT_ZERO ? word_int(0) : select == SELECT_ONE ? word_float(1) : (Word){0};
}

static void read_selected(Lifter *lifter, int gpr, const int *selects, int count, Word *words) {
    for (int i = 0; i < count; i++)
        words[i] = selects[i] < 4 && gpr >= 0
                       ? lift_register(lifter, &lifter->active, gpr, selects[i])
                       : selected_constant(selects[i]);
}

// `words` holds what the clause's SET_ instructions left for the next sample.
static void lift_fetch(Lifter *lifter, const VliwFetch *fetch, Word *words) {
    int target = fetch->opcode == FETCH_SET_GRADIENTS_H       ? REGISTER_DDX
                 : fetch->opcode == FETCH_SET_GRADIENTS_V     ? REGISTER_DDY
                 : fetch->opcode == FETCH_SET_TEXTURE_OFFSETS ? REGISTER_OFFSETS
                                                              : REGISTER_ADDRESS;
    read_selected(lifter, fetch->source_gpr, fetch->source_select,
                  vliw_fetch_is_load(fetch->opcode) ? 1 : 4, &words[4 * target]);
    if (target != REGISTER_ADDRESS)
        return;
    Operation *op = lifter->latest_atomic;
    if (fetch->opcode != FETCH_VFETCH || fetch->resource != VLIW_RESOURCE_RETURN || !op) {
        lifter->builder.location = fetch->location;
        op = builder_append(&lifter->builder, KIND_FETCH, 4 * REGISTER_INDEX, 4);
        op->fetch = arena_copy(lifter->builder.graph->arena, fetch, sizeof *fetch);
        op->memory.spaces = fetch->opcode == FETCH_READ_SCRATCH ? MEMORY_SCRATCH : MEMORY_GLOBAL;
        memcpy(op->words, words, sizeof(Word) * (size_t)op->word_count);
    }
    memset(words, 0, sizeof(Word) * 4 * REGISTER_INDEX);
    for (int channel = 0; channel < 4; channel++) {
        int select = fetch->destination_select[channel];
        if (select != SELECT_MASKED)
            lifter->active.registers[fetch->destination_gpr][channel] =
                select < 4 && op->results[select] ? word_value(op->results[select])
                : select == SELECT_ONE            ? word_float(1)
                                                  : word_int(0);
    }
}

static void read_channels(Lifter *lifter, VliwRegisterUse use, Word *words) {
    for (int channel = 0; channel < 4; channel++)
        if (use.channels >> channel & 1)
            words[channel] = lift_register(lifter, &lifter->active, use.gpr, channel);
}

static void lift_write(Lifter *lifter, const VliwCf *instruction) {
    OpGraph *graph = lifter->builder.graph;
    Word words[8] = {0};
    if (instruction->kind == CF_EXPORT) {
        read_selected(lifter, instruction->export_.gpr, instruction->export_.select, 4, words);
    } else {
        VliwCfReads reads = vliw_cf_reads(lifter->program, instruction);
        read_channels(lifter, reads.address, words);
        read_channels(lifter, reads.data, &words[4 * REGISTER_DATA]);
    }
    // The two architectures take the comparand from different channels.
    bool is_atomic = instruction->kind == CF_ATOMIC;
    if (is_atomic && graph->target->arch != lifter->program->target.arch) {
        Word comparand = words[6];
        words[6] = words[7];
        words[7] = comparand;
    }
    lifter->builder.location = instruction->location;
    Operation *op = builder_append(&lifter->builder, KIND_WRITE, COUNT_OF(words), is_atomic);
    memcpy(op->words, words, sizeof words);
    op->write = arena_copy(graph->arena, instruction, sizeof *instruction);
    op->memory = (MemoryEffect){.spaces = instruction->kind == CF_WRITE_SCRATCH ? MEMORY_SCRATCH
                                                                                : MEMORY_GLOBAL,
                                .writes = true};
    lifter->latest_atomic = is_atomic ? op : lifter->latest_atomic;
}

bool lift_instruction(Lifter *lifter, const VliwCf *instruction) {
    lifter->builder.block = lifter->active.block;
    LiftedClause clause = {.clause = instruction};
    for (int i = 0; i < instruction->bundles.count; i++)
        if (!lift_bundle(lifter, &clause, &instruction->bundles.items[i]))
            return false;
    Word words[4 * REGISTER_INDEX] = {0};
    for (int i = 0; i < instruction->fetches.count; i++)
        lift_fetch(lifter, &instruction->fetches.items[i], words);
    if (vliw_cf_is_store(instruction->kind) || instruction->kind == CF_EXPORT)
        lift_write(lifter, instruction);
    return true;
}
