// A block's steps as clauses, stores and exports.
#include "isa/vliw/compiler/emit/emit.h"

VliwCf *emit_instruction(const CodeEmitter *emitter, VliwCfKind kind, int block,
                         Location location) {
    ARRAY_PUSH(emitter->arena, &emitter->program->code,
               (VliwCf){.kind = kind,
                        .location = location,
                        .ir_block = emitter->graph->blocks.items[block].ir_block});
    return &ARRAY_LAST(&emitter->program->code);
}

VliwCf *emit_lone_operation(const CodeEmitter *emitter, int block, VliwAluOp op) {
    VliwCf *clause = emit_instruction(emitter, CF_ALU, block, op.location);
    VliwBundle bundle = {.ops = arena_copy(emitter->arena, &op, sizeof op), .op_count = 1};
    for (int slot = 1; slot < vliw_width(emitter->graph->target); slot++)
        bundle.reasons.empty[slot] = WHY_CLAUSE_END;
    ARRAY_PUSH(emitter->arena, &clause->bundles, bundle);
    emitter->program->lower_bound.bundles++;
    emitter->program->lower_bound.set_by[BOUND_CHAIN]++;
    return clause;
}

// Gives the register that holds four words, or -1 if none does, and where each is in it.
static int locate(const CodeEmitter *emitter, const Operation *op, int register_index,
                  int selects[4]) {
    int gpr = -1;
    for (int i = 0; i < 4; i++) {
        int index = 4 * register_index + i;
        Word word = index < op->word_count ? op->words[index] : (Word){0};
        const VliwOperand *home = &emitter->assigned[word_reads(word)];
        selects[i] = word.kind == WORD_NONE   ? SELECT_MASKED
                     : word_is_constant(word) ? word.id ? SELECT_ONE : SELECT_ZERO
                                              : home->channel;
        gpr = word_reads(word) ? home->index : gpr;
    }
    return gpr;
}

static bool reads_register(const Operation *op, int register_index) {
    for (int i = 4 * register_index; i < min_int(op->word_count, 4 * register_index + 4); i++)
        if (op->words[i].kind != WORD_NONE)
            return true;
    return false;
}

// The index into an array of images goes through AR, in a clause of its own.
static void load_resource_index(const CodeEmitter *emitter, const Operation *op) {
    Word index = op->words[4 * REGISTER_INDEX];
    emit_lone_operation(emitter, op->block,
                        (VliwAluOp){.opcode = VLIW_MOVA_INT,
                                    .sources = {emitter->assigned[word_reads(index)]},
                                    .location = op->location});
    emit_instruction(emitter, CF_SET_INDEX, op->block, op->location);
}

static void append_fetch(const CodeEmitter *emitter, const Operation *op, VliwFetch fetch,
                         int register_index, unsigned kept) {
    fetch.source_gpr = max_int(locate(emitter, op, register_index, fetch.source_select), 0);
    for (int i = 0; i < 4; i++) {
        fetch.source_select[i] =
            fetch.source_select[i] == SELECT_MASKED ? SELECT_ZERO : fetch.source_select[i];
        fetch.destination_select[i] = SELECT_MASKED;
    }
    fetch.destination_gpr = 0;
    for (int i = 0; i < 4; i++)
        if (kept >> i & 1) {
            const VliwOperand *home = &emitter->assigned[op->results[i]];
            fetch.destination_gpr = home->index;
            fetch.destination_select[home->channel] = i;
        }
    fetch.location = op->location;
    fetch.ir_access = register_index == REGISTER_ADDRESS && op->fetch ? op->ir_access : 0;
    ARRAY_PUSH(emitter->arena, &ARRAY_LAST(&emitter->program->code).fetches, fetch);
}

static void emit_fetch(const CodeEmitter *emitter, const ScheduleStep *step) {
    static const VliwFetchOpcode setters[] = {[REGISTER_DDX] = FETCH_SET_GRADIENTS_H,
                                              [REGISTER_DDY] = FETCH_SET_GRADIENTS_V,
                                              [REGISTER_OFFSETS] = FETCH_SET_TEXTURE_OFFSETS};
    const Operation *op = step->placed[0].op;
    int count = 1;
    for (int i = REGISTER_DDX; i <= REGISTER_OFFSETS; i++)
        count += reads_register(op, i);
    if (reads_register(op, REGISTER_INDEX))
        load_resource_index(emitter, op);
    const VliwCf *last = step->starts_clause ? NULL : &ARRAY_LAST(&emitter->program->code);
    if (!last || last->kind != CF_TEX || last->fetches.count + count > VLIW_FETCH_CLAUSE_LENGTH)
        emit_instruction(emitter, CF_TEX, op->block, op->location);
    for (int i = REGISTER_DDX; i <= REGISTER_OFFSETS; i++) {
        VliwFetch setter = *op->fetch;
        setter.opcode = setters[i];
        if (reads_register(op, i))
            append_fetch(emitter, op, setter, i, 0);
    }
    append_fetch(emitter, op, *op->fetch, REGISTER_ADDRESS, step->placed[0].kept);
}

static void fetch_returned_value(const CodeEmitter *emitter, const Operation *op) {
    Operation without_words = *op;
    without_words.word_count = 0;
    emit_instruction(emitter, CF_WAIT_ACK, op->block, op->location);
    emit_instruction(emitter, CF_TEX, op->block, op->location);
    VliwFetch fetch = {.opcode = FETCH_VFETCH,
                       .resource = VLIW_RESOURCE_RETURN,
                       .element_bytes = 4,
                       .elements = 1};
    append_fetch(emitter, &without_words, fetch, REGISTER_ADDRESS, 1);
}

static void emit_write(const CodeEmitter *emitter, const PlacedOperation *placed) {
    const Operation *op = placed->op;
    if (reads_register(op, REGISTER_INDEX))
        load_resource_index(emitter, op);
    VliwCf *write = emit_instruction(emitter, op->write->kind, op->block, op->location);
    if (write->kind == CF_EXPORT) {
        write->export_ = op->write->export_;
        write->export_.gpr = max_int(locate(emitter, op, 0, write->export_.select), 0);
        return;
    }
    int selects[4];
    write->store = op->write->store;
    write->store.index_gpr = locate(emitter, op, REGISTER_ADDRESS, selects);
    write->store.data_gpr = max_int(locate(emitter, op, REGISTER_DATA, selects), 0);
    if (write->kind != CF_WRITE_SCRATCH)
        write->store.index_gpr = max_int(write->store.index_gpr, 0);
    write->store.ir_access = op->ir_access;
    write->store.returns = placed->kept;
    if (placed->kept)
        fetch_returned_value(emitter, op);
}

static void emit_run(const CodeEmitter *emitter, const ScheduleStep *steps, int count) {
    const Operation *first = steps[0].placed[0].op;
    if (steps[0].kind == STEP_BUNDLE) {
        emit_bundles(emitter, emit_instruction(emitter, CF_ALU, first->block, first->location),
                     steps, count);
        return;
    }
    bool waits = false;
    for (int i = 0; i < count; i++)
        waits |= steps[i].kind == STEP_FETCH && steps[i].awaits_writes;
    if (waits)
        emit_instruction(emitter, CF_WAIT_ACK, first->block, first->location);
    for (int i = 0; i < count; i++) {
        if (steps[i].kind == STEP_FETCH)
            emit_fetch(emitter, &steps[i]);
        else
            emit_write(emitter, &steps[i].placed[0]);
    }
}

void emit_block(const CodeEmitter *emitter, int block) {
    const ScheduleSteps *steps = &emitter->packing->steps[block];
    for (int first = 0, end; first < steps->count; first = end) {
        end = first + 1;
        while (end < steps->count && !steps->items[end].starts_clause)
            end++;
        emit_run(emitter, &steps->items[first], end - first);
    }
}
