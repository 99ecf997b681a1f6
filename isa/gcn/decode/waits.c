#include "isa/gcn/decode/waits.h"

#include "support/text.h"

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
    if (strstr(name, "vmcnt") || strstr(name, "loadcnt") || strstr(name, "samplecnt"))
        wait->pending_fetches = awaited(has_two ? bits >> 8 : bits, 6);
    if (strstr(name, "lgkmcnt") || strstr(name, "dscnt") || strstr(name, "kmcnt"))
        wait->pending_lds = awaited(bits, 6);
}

void gcn_describe_wait(Instruction *instruction, int64_t immediate, Generation generation) {
    instruction->pending_fetches = instruction->pending_lds = -1;
    if (strcmp(instruction->mnemonic, "s_waitcnt") == 0)
        describe_waitcnt(instruction, immediate, generation);
    else
        describe_named_wait(instruction, immediate);
    if (instruction->pending_fetches < 0 && instruction->pending_lds < 0)
        instruction->traits &= ~TRAIT_WAITS;
}
