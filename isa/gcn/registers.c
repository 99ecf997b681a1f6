#include "isa/gcn/registers.h"

#include "support/numbers.h"

#include <ctype.h>
#include <stdlib.h>

enum { REGISTER_COUNT = 64 * REGISTER_SET_WORDS, FIRST_ACCUMULATOR = 256 };

static void add_range(RegisterSet *set, long first, long last) {
    for (long i = first; i <= last && i < REGISTER_COUNT; i++)
        set->words[i / 64] |= UINT64_C(1) << (i % 64);
}

void registers_read_operands(RegisterUse *use, const char *operands, size_t length,
                             FirstOperand first) {
    bool is_first = true;
    for (const char *at = operands; at < operands + length; at++) {
        is_first &= *at != ',';
        bool starts_word = at == operands || !(isalnum((unsigned char)at[-1]) || at[-1] == '_');
        if (!starts_word || (*at != 'v' && *at != 'a'))
            continue;
        const char *digits = at + 1 + (at[1] == '[');
        if (!isdigit((unsigned char)*digits))
            continue;
        char *end;
        long base = *at == 'a' ? FIRST_ACCUMULATOR : 0, low = base + strtol(digits, &end, 10);
        long high = at[1] == '[' && *end == ':' ? base + strtol(end + 1, NULL, 10) : low;
        if (is_first && first != FIRST_READ)
            add_range(&use->writes, low, high);
        if (!is_first || first != FIRST_WRITTEN)
            add_range(&use->reads, low, high);
    }
}

static int count_union(const RegisterSet *a, const RegisterSet *b) {
    int count = 0;
    for (int i = 0; i < REGISTER_SET_WORDS; i++)
        count += __builtin_popcountll(a->words[i] | b->words[i]);
    return count;
}

// Walks a block backward from its successors' live registers. True if its own have grown.
static bool update_live(Program *program, const RegisterUse *uses, RegisterSet *live_in,
                        int number) {
    const Block *block = &program->blocks.items[number];
    RegisterSet live = {{0}};
    for (int i = 0; i < block->successors.count; i++)
        for (int word = 0; word < REGISTER_SET_WORDS; word++)
            live.words[word] |= live_in[block->successors.items[i]].words[word];
    for (int i = block->first_instruction + block->instruction_count - 1;
         i >= block->first_instruction; i--) {
        int after = count_union(&live, &uses[i].writes);
        for (int word = 0; word < REGISTER_SET_WORDS; word++)
            live.words[word] =
                (live.words[word] & ~uses[i].writes.words[word]) | uses[i].reads.words[word];
        program->instructions.items[i].live_registers = max_int(after, count_union(&live, &live));
    }
    bool grown = memcmp(&live, &live_in[number], sizeof live) != 0;
    live_in[number] = live;
    return grown;
}

typedef struct {
    int clock;                      // ALU instructions so far
    int written_at[REGISTER_COUNT]; // by the ALU; 0 if by something else
} Writers;

static void measure_distances(Program *program, const RegisterUse *uses, const Block *block,
                              Writers *writers) {
    for (int i = block->first_instruction; i < block->first_instruction + block->instruction_count;
         i++) {
        Instruction *instruction = &program->instructions.items[i];
        bool is_alu = instruction->unit == UNIT_ALU;
        int latest = 0;
        writers->clock += is_alu;
        for (int word = 0; word < REGISTER_SET_WORDS; word++) {
            int *written_at = &writers->written_at[64 * word];
            for (uint64_t bits = uses[i].reads.words[word]; bits; bits &= bits - 1)
                latest = max_int(latest, written_at[__builtin_ctzll(bits)]);
            for (uint64_t bits = uses[i].writes.words[word]; bits; bits &= bits - 1)
                written_at[__builtin_ctzll(bits)] = is_alu ? writers->clock : 0;
        }
        instruction->dependency_distance = is_alu && latest ? writers->clock - latest : 0;
    }
}

void registers_trace(Arena *scratch, Program *program, const RegisterUse *uses) {
    RegisterSet *live_in = ARENA_ARRAY(scratch, RegisterSet, program->blocks.count);
    for (bool grown = true; grown;) {
        grown = false;
        for (int i = program->blocks.count - 1; i >= 0; i--)
            grown |= update_live(program, uses, live_in, i);
    }
    Writers writers = {0};
    for (int i = 0; i < program->blocks.count; i++) {
        const Block *block = &program->blocks.items[i];
        measure_distances(program, uses, block, &writers);
        // A loop of one block mostly follows itself.
        for (int j = 0; j < block->successors.count; j++)
            if (block->successors.items[j] == i)
                measure_distances(program, uses, block, &writers);
    }
}
