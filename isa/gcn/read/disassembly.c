#include "isa/gcn/read/disassembly.h"

#include "support/map.h"
#include "support/text.h"

#include <string.h>

enum { WORD_BYTES = 4 };

// A branch counts words from the next instruction. A longer jump adds bytes to what s_getpc gave.
static bool find_target(const MachineCode *code, int index, uint64_t *target) {
    const MachineInstruction *instruction = &code->instructions.items[index];
    if (starts_with(instruction->text, "s_branch ") ||
        (starts_with(instruction->text, "s_cbranch_") && !strstr(instruction->text, "fork") &&
         !strstr(instruction->text, "join"))) {
        *target =
            instruction->address + WORD_BYTES * (1 + (int64_t)(int16_t)instruction->last_immediate);
        return true;
    }
    if (!starts_with(instruction->text, "s_setpc"))
        return false;
    enum { LONGEST_SEQUENCE = 8 };
    int32_t distance = 0;
    for (int i = index - 1; i >= 0 && i >= index - LONGEST_SEQUENCE; i--) {
        const MachineInstruction *earlier = &code->instructions.items[i];
        if (starts_with(earlier->text, "s_add_u32") || starts_with(earlier->text, "s_add_co_u32"))
            distance = (int32_t)earlier->last_immediate;
        if (starts_with(earlier->text, "s_getpc")) {
            *target = earlier->address + WORD_BYTES + (int64_t)distance;
            return true;
        }
    }
    return false;
}

const MachineInstruction *gcn_label_branches(Arena *arena, MachineCode *code) {
    MachineInstruction *instructions = code->instructions.items;
    int count = code->instructions.count;
    Map indices = {.arena = arena};
    for (int i = 0; i < count; i++)
        map_put(&indices, instructions[i].address, i);
    const char **labels = ARENA_ARRAY(arena, const char *, count);
    for (int i = 0; i < count; i++) {
        uint64_t address;
        if (!find_target(code, i, &address))
            continue;
        int target = map_get(&indices, address);
        bool is_long = starts_with(instructions[i].text, "s_setpc");
        if (target == MAP_ABSENT && is_long) // a tail call
            continue;
        if (target == MAP_ABSENT)
            return &instructions[i];
        instructions[i].label = labels[target] =
            arena_printf(arena, ".L%llx", (unsigned long long)(address - instructions[0].address));
        if (!is_long)
            instructions[i].text =
                arena_printf(arena, "%.*s %s", (int)strcspn(instructions[i].text, " "),
                             instructions[i].text, labels[target]);
    }
    for (int i = 0; i < count; i++)
        if (labels[i])
            ARRAY_PUSH(arena, &code->labels, (MachineLabel){labels[i], i});
    return NULL;
}
