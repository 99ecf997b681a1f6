// LLVM publishes no table of the operands' names, so modifiers are taken as its printer names them.
#include "isa/gcn/decode/describe.h"

#include "support/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A counter with all its bits set is not waited for.
static int awaited(int64_t bits, int width) {
    int all = (1 << width) - 1;
    return (bits & all) == all ? -1 : (int)(bits & all);
}

// s_waitcnt holds every counter, in fields that moved as they grew.
static void describe_waitcnt(Instruction *wait, int64_t bits, Generation generation) {
    if (generation >= GENERATION_RDNA3) {
        wait->pending_fetches = awaited(bits >> 10, 6);
        wait->pending_lds = awaited(bits >> 4, 6);
        return;
    }
    wait->pending_fetches = generation >= GENERATION_GCN5
                                ? awaited((bits & 15) | (bits >> 14 & 3) << 4, 6)
                                : awaited(bits, 4);
    wait->pending_lds = awaited(bits >> 8, generation >= GENERATION_RDNA1 ? 6 : 4);
}

// The others name their counter. Where one names two, each has a byte.
static void describe_named_wait(Instruction *wait, int64_t bits) {
    const char *name = wait->mnemonic;
    bool has_two = ends_with(name, "cnt_dscnt");
    if (strstr(name, "vmcnt") || strstr(name, "loadcnt") || strstr(name, "samplecnt") ||
        strstr(name, "bvhcnt"))
        wait->pending_fetches = awaited(has_two ? bits >> 8 : bits, 6);
    if (strstr(name, "lgkmcnt") || strstr(name, "dscnt") || strstr(name, "kmcnt"))
        wait->pending_lds = awaited(bits, 6);
    if (strstr(name, "vscnt") || strstr(name, "storecnt"))
        wait->pending_stores = awaited(has_two ? bits >> 8 : bits, 6);
}

static void describe_wait(Instruction *instruction, int64_t immediate, Generation generation) {
    instruction->pending_fetches = instruction->pending_lds = instruction->pending_stores = -1;
    if (strcmp(instruction->mnemonic, "s_waitcnt") == 0)
        describe_waitcnt(instruction, immediate, generation);
    else
        describe_named_wait(instruction, immediate);
    if (instruction->pending_fetches < 0 && instruction->pending_lds < 0 &&
        instruction->pending_stores < 0)
        instruction->traits &= ~TRAIT_WAITS;
}

// Its first immediate is the target, and its last the mask of channels.
static void describe_export(Instruction *instruction, const MachineInstruction *machine) {
    enum { COLOUR_TARGETS = 8 };
    int channel_bytes = strstr(machine->text, " compr") ? 2 : 4;
    instruction->bytes = channel_bytes * __builtin_popcountll(machine->last_immediate);
    if (machine->first_immediate < COLOUR_TARGETS && instruction->bytes)
        instruction->traits |= TRAIT_COLOUR;
}

static bool bypasses_first_cache(const char *text) {
    static const char *const policies[] = {" glc", " slc",      " nt",      " sc1",
                                           "_NT",  "SCOPE_DEV", "SCOPE_SYS"};
    for (int i = 0; i < COUNT_OF(policies); i++)
        if (strstr(text, policies[i]))
            return true;
    return false;
}

static void describe_access(Instruction *instruction, const MachineInstruction *machine) {
    if (instruction->traits & TRAIT_IMAGE)
        instruction->bytes = 4 * machine->data_registers;
    if (instruction->traits & TRAIT_ATOMIC)
        instruction->traits |= machine->has_result ? TRAIT_RETURNS : 0;
    else if (bypasses_first_cache(machine->text))
        instruction->traits |= TRAIT_UNCACHED;
    if (machine->is_spill)
        instruction->traits |= TRAIT_SCRATCH;
    const char *offset = strstr(machine->text, " offset:");
    if (offset)
        instruction->offset_bytes = (int)strtol(offset + strlen(" offset:"), NULL, 0);
}

// Each element of the result takes K multiply-adds, in a shape such as 16x16x4.
static int matrix_flops(const MachineInstruction *machine, const char *mnemonic, int wave_size) {
    const char *type = strchr(mnemonic + strlen("v_"), '_') + 1;
    char *end;
    long rows = strtol(strchr(type, '_') + 1, &end, 10), columns = strtol(end + 1, &end, 10);
    long depth = strtol(end + 1, NULL, 10);
    long results = strstr(mnemonic, "wmma")
                       ? rows * columns / wave_size
                       : machine->data_registers / (starts_with(type, "f64") ? 2 : 1);
    return starts_with(type, "i32") ? 0 : (int)(2 * depth * results);
}

// Each half of "v_dual_mul_f32 ... :: v_dual_mov_b32 ..." does what it would alone.
static int dual_flops(const char *text) {
    int flops = 0;
    for (const char *half = text; (half = strstr(half, "v_dual_"));) {
        half += strlen("v_dual_");
        char single[32];
        (void)snprintf(single, sizeof single, "v_%.*s", (int)strcspn(half, " "), half);
        GcnOpcode opcode;
        flops += gcn_find_opcode(single, &opcode) ? opcode.flops : 0;
    }
    return flops;
}

Instruction gcn_describe(const MachineInstruction *machine, const char *mnemonic,
                         const GcnOpcode *opcode, const Target *target) {
    Instruction instruction = {.mnemonic = mnemonic,
                               .unit = opcode->unit,
                               .cost = opcode->cost,
                               .traits = opcode->traits,
                               .bytes = opcode->bytes,
                               .flops = opcode->flops,
                               .location = machine->location,
                               .bundle = -1,
                               .argument = -1};
    if (opcode->bytes)
        describe_access(&instruction, machine);
    else if (opcode->unit == UNIT_EXPORT)
        describe_export(&instruction, machine);
    else if (opcode->traits & TRAIT_WAITS)
        describe_wait(&instruction, machine->last_immediate, target->generation);
    else if (opcode->cost == COST_DUAL)
        instruction.flops = dual_flops(machine->text);
    else if (opcode->cost >= COST_MFMA_2_PASSES && opcode->cost <= COST_WMMA_4_BITS)
        instruction.flops = matrix_flops(machine, mnemonic, target->wave_size);
    return instruction;
}
