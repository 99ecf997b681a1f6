#include "lesson/engine/arrange.h"

#include "isa/vliw/checker/checker.h"
#include "isa/vliw/machine/ports.h"
#include "isa/vliw/machine/usage.h"
#include "isa/vliw/summary/dependences.h"
#include "support/numbers.h"

#include <limits.h>

enum { NOT_STORED = -1, NOBODY = -1 };

typedef struct {
    const VliwSlotUse *use; // its first slot in the packer's program
    int width, bundle, slot;
    int channel;   // of its result: the slot's own, or a free choice in t and in a wide operation
    int last_read; // the last bundle that needs it in a register, or NOT_STORED
    int gpr;
} MovedOperation;

typedef struct {
    MovedOperation *in_slot[VLIW_MAX_SLOTS];
    bool starts_clause;
    VliwBundle bundle;
} MovedBundle;

typedef struct {
    const VliwProgram *packed;
    VliwSlotUses uses;
    MovedOperation *operations; // by slot use; those of a leader count
    MovedOperation **results;   // by result; NULL where it is an operand, unchanged
    MovedBundle *bundles;
    int bundle_count;
} Arrangement;

int arrange_width(const VliwAluOp *op, const Target *target) {
    VliwSlots slots = vliw_op_slots(op->opcode, target);
    return slots == SLOTS_FOUR ? 4 : slots == SLOTS_THREE ? 3 : 1;
}

static MovedOperation *operation_of(const Arrangement *arrangement, int use) {
    return use == NOBODY ? NULL : &arrangement->operations[arrangement->uses.items[use].leader];
}

static bool take_place(Arrangement *arrangement, const VliwSlotUse *use, IntList places) {
    const Target *target = &arrangement->packed->target;
    int id = use->op->reasons.id, place = id < places.count ? places.items[id] : -1;
    MovedOperation *moved = &arrangement->operations[use->leader];
    *moved = (MovedOperation){use, arrange_width(use->op, target), place / VLIW_MAX_SLOTS,
                              .slot = place % VLIW_MAX_SLOTS};
    if (place < 0 || moved->bundle >= arrangement->uses.count ||
        moved->slot >= (moved->width > 1 ? 1 : vliw_width(target)))
        return false;
    moved->channel = moved->slot == VLIW_SLOT_T ? use->op->destination.channel : moved->slot;
    arrangement->bundle_count = max_int(arrangement->bundle_count, moved->bundle + 1);
    MovedOperation **slots = &arrangement->bundles[moved->bundle].in_slot[moved->slot];
    for (int i = 0; i < moved->width; i++) {
        if (slots[i])
            return false;
        slots[i] = moved;
    }
    return true;
}

static bool take_places(Arrangement *arrangement, IntList places) {
    for (int i = 0; i < arrangement->uses.count; i++) {
        const VliwSlotUse *use = &arrangement->uses.items[i];
        if (use->leader == i && use->op->opcode != VLIW_NOP &&
            !take_place(arrangement, use, places))
            return false;
        const VliwOperand *written = &use->op->destination;
        if (written->kind != OPERAND_NONE && operation_of(arrangement, i)->width > 1)
            operation_of(arrangement, i)->channel = written->channel;
        for (int r = 0; r < arrangement->packed->results.count; r++) {
            VliwNamedRegister result = arrangement->packed->results.items[r];
            if (written->kind == OPERAND_GPR && written->index == result.gpr &&
                written->channel == result.channel)
                arrangement->results[r] = operation_of(arrangement, i);
        }
    }
    for (int b = 0; b < arrangement->bundle_count; b++) {
        MovedOperation *const *slots = arrangement->bundles[b].in_slot, *in_t = slots[VLIW_SLOT_T];
        if (!slots[0] && !slots[1] && !slots[2] && !slots[3] && !in_t)
            return false;
        if (slots[0] && slots[0]->width == 3 && slots[0]->channel == 3 && slots[3])
            slots[0]->channel = 0;
        for (int slot = 0; in_t && !slots[in_t->channel] && slot < VLIW_SLOT_T; slot++)
            in_t->channel = slots[slot] ? slot : in_t->channel;
    }
    return true;
}

// An operation of three slots takes w as well, if its result is to land there.
static MovedOperation *occupant(const MovedBundle *bundle, int slot) {
    MovedOperation *first = bundle->in_slot[0];
    return slot == 3 && first && first->width == 3 && first->channel == 3 ? first
                                                                          : bundle->in_slot[slot];
}

// The packer's slot whose sources this one takes.
static const VliwSlotUse *model_of(const MovedOperation *moved, int slot) {
    return moved->use + (moved->width == 4 ? slot : 0);
}

// The hardware gives t to an operation that could run anywhere only if the slot of its channel is
// taken, so that one gets a NOP if need be.
static void fill_bundle(Arena *arena, MovedBundle *moved, int number) {
    const MovedOperation *in_t = moved->in_slot[VLIW_SLOT_T];
    bool pads = in_t && vliw_op_info(in_t->use->op->opcode)->vliw5_slots == SLOTS_ANY;
    VliwBundle *bundle = &moved->bundle;
    *bundle = (VliwBundle){.ops = ARENA_ARRAY(arena, VliwAluOp, VLIW_MAX_SLOTS)};
    for (int slot = 0; slot < VLIW_MAX_SLOTS; slot++) {
        const MovedOperation *operation = occupant(moved, slot);
        if (!operation && !(pads && in_t->channel == slot))
            continue;
        VliwAluOp *op = &bundle->ops[bundle->op_count++];
        *op = operation ? *model_of(operation, slot)->op : (VliwAluOp){.opcode = VLIW_NOP};
        op->slot = slot;
        op->destination = (VliwOperand){.channel = slot == VLIW_SLOT_T ? in_t->channel : slot};
        op->location = (Location){.line = number + 1, .column = slot + 1};
    }
}

static bool is_forwarded(const Arrangement *arrangement, const MovedOperation *producer,
                         int bundle) {
    return producer->bundle + 1 == bundle && !arrangement->bundles[bundle].starts_clause;
}

static void find_last_reads(Arrangement *arrangement) {
    for (int i = 0; i < arrangement->uses.count; i++)
        arrangement->operations[i].last_read = NOT_STORED;
    for (int i = 0; i < arrangement->uses.count; i++)
        for (int source = 0; source < 3; source++) {
            MovedOperation *producer =
                operation_of(arrangement, arrangement->uses.items[i].producers[source]);
            int bundle = operation_of(arrangement, i)->bundle;
            if (producer && !is_forwarded(arrangement, producer, bundle))
                producer->last_read =
                    max_int(producer->last_read, max_int(bundle, producer->bundle + 1));
        }
    for (int r = 0; r < arrangement->packed->results.count; r++)
        if (arrangement->results[r])
            arrangement->results[r]->last_read = INT_MAX;
}

// First fit, above the operands, which so keep their names. The checker speaks up if none is left.
static void assign_registers(Arrangement *arrangement) {
    int free_from[VLIW_MAX_GPRS + 1][4] = {0};
    int first = (int)divide_up(arrangement->packed->operands.count, 4);
    for (int b = 0; b < arrangement->bundle_count; b++)
        for (int slot = 0; slot < VLIW_MAX_SLOTS; slot++) {
            MovedOperation *moved = arrangement->bundles[b].in_slot[slot];
            if (!moved || moved->slot != slot || moved->last_read == NOT_STORED)
                continue;
            moved->gpr = first;
            while (moved->gpr < VLIW_MAX_GPRS && free_from[moved->gpr][moved->channel] > b)
                moved->gpr++;
            free_from[moved->gpr][moved->channel] = moved->last_read;
        }
}

static VliwOperand register_of(const MovedOperation *moved) {
    return (VliwOperand){.kind = OPERAND_GPR, .index = moved->gpr, .channel = moved->channel};
}

static void connect(const Arrangement *arrangement, const MovedOperation *moved, VliwAluOp *op) {
    if (moved->last_read != NOT_STORED && op->destination.channel == moved->channel)
        op->destination = register_of(moved);
    for (int i = 0; i < vliw_source_count(op); i++) {
        const MovedOperation *producer =
            operation_of(arrangement, model_of(moved, op->slot)->producers[i]);
        if (!producer)
            continue;
        VliwOperand source = register_of(producer);
        if (is_forwarded(arrangement, producer, moved->bundle))
            source = producer->slot == VLIW_SLOT_T
                         ? (VliwOperand){.kind = OPERAND_PS}
                         : (VliwOperand){.kind = OPERAND_PV, .channel = producer->channel};
        source.negate = op->sources[i].negate;
        source.absolute = op->sources[i].absolute;
        op->sources[i] = source;
    }
}

static VliwProgram write_program(Arena *arena, Arrangement *arrangement) {
    for (int b = 0, room = 0; b < arrangement->bundle_count; b++) {
        MovedBundle *moved = &arrangement->bundles[b];
        fill_bundle(arena, moved, b);
        int size = vliw_bundle_size(&moved->bundle);
        moved->starts_clause = size > room;
        room = (moved->starts_clause ? VLIW_ALU_CLAUSE_SLOTS : room) - size;
    }
    find_last_reads(arrangement);
    assign_registers(arrangement);
    VliwProgram program = *arrangement->packed;
    program.code.count = program.code.capacity = program.results.count = program.results.capacity =
        0;
    for (int b = 0; b < arrangement->bundle_count; b++) {
        MovedBundle *moved = &arrangement->bundles[b];
        FOR_EACH_OP (op, &moved->bundle)
            if (occupant(moved, op->slot))
                connect(arrangement, occupant(moved, op->slot), op);
        int codes[VLIW_MAX_SLOTS];
        bool fits = vliw_find_bank_swizzles(&moved->bundle, codes);
        for (int i = 0; i < moved->bundle.op_count; i++)
            moved->bundle.ops[i].bank_swizzle = fits ? codes[i] : 0;
        if (moved->starts_clause)
            ARRAY_PUSH(arena, &program.code, (VliwCf){.kind = CF_ALU});
        ARRAY_PUSH(arena, &ARRAY_LAST(&program.code).bundles, moved->bundle);
    }
    for (int r = 0; r < arrangement->packed->results.count; r++) {
        const MovedOperation *moved = arrangement->results[r];
        ARRAY_PUSH(arena, &program.results,
                   moved ? (VliwNamedRegister){NULL, moved->gpr, moved->channel}
                         : arrangement->packed->results.items[r]);
    }
    vliw_end_program(arena, &program);
    return program;
}

static int count_port_clashes(Arrangement *arrangement) {
    Arena *scratch = arena_create();
    VliwProgram program = write_program(scratch, arrangement);
    VliwViolations violations = vliw_check(scratch, &program);
    int count = 0;
    for (int i = 0; i < violations.count; i++)
        count += violations.items[i].rule == VLIW_RULE_READ_PORTS;
    arena_destroy(scratch);
    return count;
}

// A free channel decides which read port the result's readers need, so the student isn't blamed
// for a clash that another choice avoids.
static void choose_channels(Arrangement *arrangement) {
    for (int fewest = count_port_clashes(arrangement), before = INT_MAX;
         fewest && fewest < before;) {
        before = fewest;
        for (int i = 0; i < arrangement->uses.count && fewest; i++) {
            MovedOperation *moved = &arrangement->operations[i];
            if (!moved->use || moved->last_read == NOT_STORED ||
                (moved->width == 1 && moved->slot != VLIW_SLOT_T))
                continue;
            int best = moved->channel;
            bool lacks_w = moved->width == 3 && arrangement->bundles[moved->bundle].in_slot[3];
            for (moved->channel = 0; moved->channel < 4 - lacks_w; moved->channel++) {
                int count = count_port_clashes(arrangement);
                best = count < fewest ? moved->channel : best;
                fewest = min_int(fewest, count);
            }
            moved->channel = best;
        }
    }
}

// No rule of the hardware forbids this: the operation would just read what was there before.
static void report_early_read(const Arrangement *arrangement, const MovedOperation *reader,
                              Diagnostics *broken) {
    for (int i = 0; i < 3 * reader->width; i++) {
        const MovedOperation *producer =
            operation_of(arrangement, model_of(reader, i / 3)->producers[i % 3]);
        if (!producer || producer->bundle < reader->bundle)
            continue;
        diagnose(broken, DIAGNOSTIC_ERROR, (Location){NULL, reader->bundle + 1, reader->slot + 1},
                 "%s needs the result of the %s in slot %c of bundle %d. A bundle reads all its "
                 "operands before it writes, so a result is there only from the next bundle on "
                 "[dependence]",
                 vliw_op_info(reader->use->op->opcode)->name,
                 vliw_op_info(producer->use->op->opcode)->name, "xyzwt"[producer->slot],
                 producer -> bundle);
        return;
    }
}

VliwProgram *arrange(Arena *arena, const VliwProgram *packed, IntList places, Diagnostics *broken) {
    VliwSlotUses uses = vliw_dependences(arena, packed);
    Arrangement arrangement = {packed, uses, ARENA_ARRAY(arena, MovedOperation, uses.count),
                               ARENA_ARRAY(arena, MovedOperation *, packed->results.count),
                               .bundles = ARENA_ARRAY(arena, MovedBundle, uses.count)};
    if (!take_places(&arrangement, places))
        return NULL;
    choose_channels(&arrangement);
    VliwProgram program = write_program(arena, &arrangement);
    for (int i = 0; i < uses.count; i++)
        if (arrangement.operations[i].use)
            report_early_read(&arrangement, &arrangement.operations[i], broken);
    VliwViolations violations = vliw_check(arena, &program);
    for (int i = 0; i < violations.count; i++)
        diagnose(broken, DIAGNOSTIC_ERROR, violations.items[i].location, "%s",
                 violations.items[i].message);
    return arena_copy(arena, &program, sizeof program);
}
