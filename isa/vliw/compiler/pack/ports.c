// Read ports. Sources are loaded over three cycles, in each of which a channel delivers one
// register; a bank swizzle says in which cycle each of an operation's sources is loaded. Values
// that are live together in one channel are in different registers, so values stand for registers.
#include "isa/vliw/compiler/pack/bundle.h"

enum { CYCLES = 3, VECTOR_SWIZZLES = 6, T_SWIZZLES = 4, VEC_210 = 5 };

static const int vector_cycles[VECTOR_SWIZZLES][3] = {{0, 1, 2}, {0, 2, 1}, {1, 2, 0},
                                                      {1, 0, 2}, {2, 0, 1}, {2, 1, 0}};
static const int t_cycles[T_SWIZZLES][3] = {{2, 1, 0}, {1, 2, 2}, {2, 1, 2}, {2, 2, 1}};

typedef struct {
    int slot;
    int values[3], channels[3]; // of the sources that need a port
    unsigned timed;             // in t: a bit for each source that must follow the constants
    int constants;
    int first_swizzle;
} SlotReads;

typedef struct {
    int value[CYCLES][4];
} PortValues;

int pack_forwarding_slot(const ScheduleStep *previous, const Operation *reader, int value) {
    for (int i = 0; previous && i < previous->count; i++) {
        const PlacedOperation *placed = &previous->placed[i];
        for (int r = 0; r < placed->op->lanes * 2 && r < 4; r++)
            if (placed->op->results[r] == value)
                return (op_flags(placed->op) | op_flags(reader)) & OP_DOUBLE ? -1
                       : op_has_movable_result(placed->op)                   ? placed->result_slot
                                                                             : r;
    }
    return -1;
}

static SlotReads describe(const Operation *op, int slot, const ScheduleStep *previous,
                          const OpGraph *graph) {
    bool interpolates = op->opcode == VLIW_INTERP_XY || op->opcode == VLIW_INTERP_ZW;
    SlotReads reader = {.slot = slot, .first_swizzle = interpolates ? VEC_210 : 0};
    int count = op->word_count / op->lanes;
    const Word *words = &op->words[slot % op->lanes * count];
    for (int i = 0; i < min_int(count, 3); i++) {
        int value = word_reads(words[i]);
        reader.constants += words[i].kind == WORD_CONSTANT || words[i].kind == WORD_UNIFORM;
        reader.timed |= (unsigned)(value != 0) << i;
        bool repeats_first = i == 1 && slot != VLIW_SLOT_T && value == word_reads(words[0]);
        if (value && !repeats_first && pack_forwarding_slot(previous, op, value) < 0) {
            reader.values[i] = value;
            reader.channels[i] = graph->values.items[value].channel;
        }
    }
    return reader;
}

static bool reserve(PortValues *ports, const SlotReads *reader, int swizzle) {
    bool in_t = reader->slot == VLIW_SLOT_T;
    for (int i = 0; i < 3; i++) {
        int cycle = in_t ? t_cycles[swizzle][i] : vector_cycles[swizzle][i];
        if (in_t && reader->timed >> i & 1 && cycle < reader->constants)
            return false;
        int *port = &ports->value[cycle][reader->channels[i]];
        if (reader->values[i] && *port && *port != reader->values[i])
            return false;
        if (reader->values[i])
            *port = reader->values[i];
    }
    return !in_t || reader->constants <= 2;
}

static bool search(const SlotReads *readers, int count, const PortValues *ports,
                   int *bank_swizzles) {
    if (!count)
        return true;
    bool needs_ports = readers->values[0] || readers->values[1] || readers->values[2];
    int end = readers->slot == VLIW_SLOT_T ? T_SWIZZLES : VECTOR_SWIZZLES;
    for (int swizzle = readers->first_swizzle; swizzle < end; swizzle++) {
        PortValues trial = *ports;
        if (!reserve(&trial, readers, swizzle))
            continue;
        bank_swizzles[readers->slot] = swizzle;
        if (search(readers + 1, count - 1, &trial, bank_swizzles))
            return true;
        if (!needs_ports)
            break;
    }
    return false;
}

// The quick half of the answer: no channel may deliver more than three values.
static bool has_ports_enough(const SlotReads *readers, int count) {
    PortValues seen = {0};
    for (int n = 0; n < 3 * count; n++) {
        int value = readers[n / 3].values[n % 3], channel = readers[n / 3].channels[n % 3],
            cycle = 0;
        if (!value)
            continue;
        while (cycle < CYCLES && seen.value[cycle][channel] && seen.value[cycle][channel] != value)
            cycle++;
        if (cycle == CYCLES)
            return false;
        seen.value[cycle][channel] = value;
    }
    return true;
}

bool bundle_find_bank_swizzles(ScheduleStep *step, const ScheduleStep *previous,
                               const OpGraph *graph) {
    SlotReads readers[VLIW_MAX_SLOTS];
    int count = 0;
    for (int slot = 0; slot < VLIW_MAX_SLOTS; slot++)
        for (int i = 0; i < step->count; i++)
            if (step->placed[i].slots >> slot & 1) {
                readers[count++] = describe(step->placed[i].op, slot, previous, graph);
                break;
            }
    return has_ports_enough(readers, count) &&
           search(readers, count, &(PortValues){0}, step->bank_swizzles);
}
