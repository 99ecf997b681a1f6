#include "isa/vliw/summary/flow.h"

#include "isa/vliw/machine/usage.h"

#include <string.h>

// A bit for each register, in each channel.
typedef struct {
    uint64_t bits[4][2];
} LiveChannels;

typedef struct {
    const VliwProgram *program;
    int gpr_count;
} LivenessWalk;

VliwSuccessors vliw_successors(const VliwProgram *program, const VliwNesting *nesting, int index) {
    const VliwCf *cf = &program->code.items[index];
    int other = -1;
    if (cf->kind == CF_JUMP) {
        VliwCfKind landing = program->code.items[cf->address].kind;
        bool is_at_else =
            cf->pop_count == 0 && (landing == CF_ELSE || landing == CF_ALU_ELSE_AFTER);
        other = cf->address + is_at_else;
    } else if (cf->kind == CF_ELSE || cf->kind == CF_LOOP_END || cf->kind == CF_LOOP_CONTINUE) {
        other = cf->address;
    } else if (cf->kind == CF_LOOP_BREAK || cf->kind == CF_ALU_BREAK ||
               cf->kind == CF_ALU_CONTINUE) {
        other = nesting->loop_end[nesting->before[index].loop] + (cf->kind != CF_ALU_CONTINUE);
    }
    VliwSuccessors successors = {.count = 0};
    if (index + 1 < program->code.count)
        successors.next[successors.count++] = index + 1;
    if (other >= 0 && other != index + 1 && other < program->code.count)
        successors.next[successors.count++] = other;
    return successors;
}

static void set_channels(LiveChannels *set, VliwRegisterUse use, bool is_live) {
    for (int channel = 0; channel < 4; channel++) {
        if (!(use.channels >> channel & 1))
            continue;
        uint64_t *word = &set->bits[channel][use.gpr / 64], bit = UINT64_C(1) << use.gpr % 64;
        *word = is_live ? *word | bit : *word & ~bit;
    }
}

static void add_all(LiveChannels *set, const LiveChannels *other) {
    for (int channel = 0; channel < 4; channel++)
        for (int word = 0; word < 2; word++)
            set->bits[channel][word] |= other->bits[channel][word];
}

static int register_count(const LiveChannels *set) {
    int count = 0;
    for (int word = 0; word < 2; word++)
        count += __builtin_popcountll(set->bits[0][word] | set->bits[1][word] | set->bits[2][word] |
                                      set->bits[3][word]);
    return count;
}

static VliwRegisterUse operand_use(const VliwOperand *operand) {
    return (VliwRegisterUse){operand->index,
                             operand->kind == OPERAND_GPR ? 1U << operand->channel : 0};
}

// A relative read may reach any register from its base up, and a relative write ends no value.
static void step_back_over_bundle(const LivenessWalk *walk, const VliwBundle *bundle,
                                  LiveChannels *live) {
    FOR_EACH_OP (op, bundle)
        if (!op->destination.relative && op->predicate == PREDICATE_OFF)
            set_channels(live, operand_use(&op->destination), false);
    FOR_EACH_OP (op, bundle) {
        for (int i = 0; i < vliw_source_count(op); i++) {
            VliwRegisterUse use = operand_use(&op->sources[i]);
            do
                set_channels(live, use, true);
            while (op->sources[i].relative && ++use.gpr < walk->gpr_count);
        }
    }
}

static int greater_count(const LiveChannels *before, const LiveChannels *after) {
    int counts[2] = {register_count(before), register_count(after)};
    return counts[counts[1] > counts[0]];
}

// Turns what is live after an instruction into what is live before it.
static void step_back(const LivenessWalk *walk, const VliwCf *cf, LiveChannels *live, int *counts) {
    for (int i = cf->bundles.count + cf->fetches.count - 1; i >= 0; i--) {
        LiveChannels after = *live;
        if (cf->kind == CF_TEX) {
            set_channels(live, vliw_fetch_writes(&cf->fetches.items[i]), false);
            set_channels(live, vliw_fetch_reads(&cf->fetches.items[i]), true);
        } else {
            step_back_over_bundle(walk, &cf->bundles.items[i], live);
        }
        counts[1 + i] = greater_count(live, &after);
    }
    VliwCfReads reads = vliw_cf_reads(walk->program, cf);
    set_channels(live, reads.address, true);
    set_channels(live, reads.data, true);
    counts[0] = register_count(live);
}

int **vliw_live_registers(Arena *arena, const VliwProgram *program, const VliwNesting *nesting) {
    LivenessWalk walk = {program, vliw_gpr_count(program)};
    int count = program->code.count;
    LiveChannels *before = ARENA_ARRAY(arena, LiveChannels, count);
    int **counts = ARENA_ARRAY(arena, int *, count);
    bool has_loop = false;
    for (int i = 0; i < count; i++) {
        const VliwCf *cf = &program->code.items[i];
        counts[i] = ARENA_ARRAY(arena, int, 1 + cf->bundles.count + cf->fetches.count);
        has_loop |= cf->kind == CF_LOOP_END;
    }
    for (bool changed = true; changed;) {
        changed = false;
        for (int i = count - 1; i >= 0; i--) {
            LiveChannels live = {0};
            VliwSuccessors successors = vliw_successors(program, nesting, i);
            for (int j = 0; j < successors.count; j++)
                add_all(&live, &before[successors.next[j]]);
            step_back(&walk, &program->code.items[i], &live, counts[i]);
            changed |= has_loop && memcmp(&live, &before[i], sizeof live) != 0;
            before[i] = live;
        }
    }
    return counts;
}
