#include "isa/gcn/decode/liveness.h"

#include "support/numbers.h"

enum { REGISTER_SET_WORDS = VECTOR_REGISTER_COUNT / 64 };

static int count_union(const VectorRegisters *a, const VectorRegisters *b) {
    int count = 0;
    for (int i = 0; i < REGISTER_SET_WORDS; i++)
        count += __builtin_popcountll(a->words[i] | b->words[i]);
    return count;
}

// Walks a block backward from its successors' live registers. True if its own have grown.
static bool update_live(Program *program, const MachineInstruction *code, VectorRegisters *live_in,
                        int number) {
    const Block *block = &program->blocks.items[number];
    VectorRegisters live = {{0}};
    for (int i = 0; i < block->successors.count; i++)
        for (int word = 0; word < REGISTER_SET_WORDS; word++)
            live.words[word] |= live_in[block->successors.items[i]].words[word];
    for (int i = block->first_instruction + block->instruction_count - 1;
         i >= block->first_instruction; i--) {
        int after = count_union(&live, &code[i].writes);
        for (int word = 0; word < REGISTER_SET_WORDS; word++)
            live.words[word] =
                (live.words[word] & ~code[i].writes.words[word]) | code[i].reads.words[word];
        program->instructions.items[i].live_registers = max_int(after, count_union(&live, &live));
    }
    bool grown = memcmp(&live, &live_in[number], sizeof live) != 0;
    live_in[number] = live;
    return grown;
}

typedef struct {
    int clock;                             // ALU instructions so far
    int written_at[VECTOR_REGISTER_COUNT]; // by the ALU; 0 if by something else
} LastWrites;

static void measure_distances(Program *program, const MachineInstruction *code, const Block *block,
                              LastWrites *writers) {
    for (int i = block->first_instruction; i < block->first_instruction + block->instruction_count;
         i++) {
        Instruction *instruction = &program->instructions.items[i];
        bool is_alu = instruction->unit == UNIT_ALU;
        int latest = 0;
        writers->clock += is_alu;
        for (int word = 0; word < REGISTER_SET_WORDS; word++) {
            int *written_at = &writers->written_at[64 * word];
            for (uint64_t bits = code[i].reads.words[word]; bits; bits &= bits - 1)
                latest = max_int(latest, written_at[__builtin_ctzll(bits)]);
            for (uint64_t bits = code[i].writes.words[word]; bits; bits &= bits - 1)
                written_at[__builtin_ctzll(bits)] = is_alu ? writers->clock : 0;
        }
        instruction->dependency_distance = is_alu && latest ? writers->clock - latest : 0;
    }
}

void gcn_find_liveness(Arena *scratch, Program *program, const MachineInstruction *code) {
    VectorRegisters *live_in = ARENA_ARRAY(scratch, VectorRegisters, program->blocks.count);
    for (bool grown = true; grown;) {
        grown = false;
        for (int i = program->blocks.count - 1; i >= 0; i--)
            grown |= update_live(program, code, live_in, i);
    }
    LastWrites writers = {0};
    for (int i = 0; i < program->blocks.count; i++) {
        const Block *block = &program->blocks.items[i];
        measure_distances(program, code, block, &writers);
        // A loop of one block mostly follows itself.
        for (int j = 0; j < block->successors.count; j++)
            if (block->successors.items[j] == i)
                measure_distances(program, code, block, &writers);
    }
}
