#include "isa/gcn/decode/summary.h"

#include "isa/gcn/decode/describe.h"
#include "isa/gcn/decode/liveness.h"
#include "support/hash.h"
#include "support/map.h"
#include "support/numbers.h"
#include "support/text.h"

#include <string.h>

typedef struct {
    const char *mnemonic; // in the program's arena
    GcnOpcode opcode;
} KnownOpcode;

typedef struct {
    Arena *arena, *scratch;
    const MachineCode *code;
    Program *program;
    Diagnostics *diagnostics;
    ARRAY(KnownOpcode) opcodes;
    Map opcode_numbers;  // by LLVM's number
    Map labelled;        // from a label's key to its instruction
    GcnFlow *flows;      // for each instruction
    int *targets;        // likewise: where it branches to, or MAP_ABSENT
    const char **labels; // likewise: the label by which a branch reaches it, or NULL
} Summarizer;

static const KnownOpcode *find_opcode(Summarizer *summarizer, const MachineInstruction *machine) {
    int number = map_get(&summarizer->opcode_numbers, machine->opcode);
    if (number != MAP_ABSENT)
        return &summarizer->opcodes.items[number];
    KnownOpcode known = {
        .mnemonic = arena_strndup(summarizer->arena, machine->text, strcspn(machine->text, " "))};
    if (!gcn_find_opcode(known.mnemonic, &known.opcode)) {
        const Program *program = summarizer->program;
        diagnose(summarizer->diagnostics, DIAGNOSTIC_ERROR,
                 machine->location.line ? machine->location : program->kernel->location,
                 "the cost of the instruction '%s' on %s is not known", known.mnemonic,
                 program->target.name);
        return NULL;
    }
    map_put(&summarizer->opcode_numbers, machine->opcode, summarizer->opcodes.count);
    ARRAY_PUSH(summarizer->scratch, &summarizer->opcodes, known);
    return &ARRAY_LAST(&summarizer->opcodes);
}

static bool describe_instructions(Summarizer *summarizer) {
    Program *program = summarizer->program;
    for (int i = 0; i < summarizer->code->instructions.count; i++) {
        const MachineInstruction *machine = &summarizer->code->instructions.items[i];
        const KnownOpcode *known = find_opcode(summarizer, machine);
        if (!known)
            return false;
        summarizer->flows[i] = known->opcode.flow;
        ARRAY_PUSH(summarizer->arena, &program->instructions,
                   gcn_describe(machine, known->mnemonic, &known->opcode, &program->target));
    }
    return true;
}

// A long jump goes through registers, to the label that was last worked into them.
static bool find_targets(Summarizer *summarizer) {
    const MachineCode *code = summarizer->code;
    for (int i = 0; i < code->labels.count; i++) {
        const MachineLabel *label = &code->labels.items[i];
        map_put(&summarizer->labelled, name_key(label->name, strlen(label->name)),
                label->instruction);
    }
    const char *label = "";
    for (int i = 0; i < code->instructions.count; i++) {
        const MachineInstruction *machine = &code->instructions.items[i];
        label = machine->label ? machine->label : label;
        summarizer->targets[i] = MAP_ABSENT;
        if (summarizer->flows[i] != FLOW_BRANCHES && summarizer->flows[i] != FLOW_JUMPS)
            continue;
        if (!machine->label && !machine->is_inline_assembly &&
            !starts_with(machine->text, "s_setpc"))
            return diagnose(summarizer->diagnostics, DIAGNOSTIC_ERROR, machine->location,
                            "this branch needs a label for its target");
        int target = map_get(&summarizer->labelled, name_key(label, strlen(label)));
        if (target != MAP_ABSENT && target < code->instructions.count) {
            summarizer->targets[i] = target;
            summarizer->labels[target] = label;
        } else if (target == MAP_ABSENT && machine->label) {
            return diagnose(summarizer->diagnostics, DIAGNOSTIC_ERROR, machine->location,
                            "the kernel has no label '%s'", label);
        }
        if (machine->is_inline_assembly)
            ARRAY_PUSH(summarizer->arena, &summarizer->program->assembly_branches,
                       machine->location);
    }
    return true;
}

// A conditional branch and the jump to its other side end one block together.
static bool starts_block(const Summarizer *summarizer, int index) {
    if (index == 0 || summarizer->labels[index] ||
        summarizer->code->instructions.items[index].starts_block)
        return true;
    GcnFlow before = summarizer->flows[index - 1];
    return before == FLOW_BRANCHES ? summarizer->flows[index] != FLOW_JUMPS
                                   : before > FLOW_BRANCHES;
}

static void add_successor(Arena *arena, Block *block, int successor) {
    for (int i = 0; i < block->successors.count; i++)
        if (block->successors.items[i] == successor)
            return;
    ARRAY_PUSH(arena, &block->successors, successor);
}

static void find_blocks(const Summarizer *summarizer) {
    Program *program = summarizer->program;
    int count = program->instructions.count;
    int *block_of = ARENA_ARRAY(summarizer->scratch, int, count);
    for (int i = 0; i < count; i++) {
        if (starts_block(summarizer, i)) {
            if (i && summarizer->flows[i - 1] <= FLOW_BRANCHES)
                add_successor(summarizer->arena, &ARRAY_LAST(&program->blocks),
                              program->blocks.count);
            ARRAY_PUSH(summarizer->arena, &program->blocks, (Block){.first_instruction = i});
        }
        ARRAY_LAST(&program->blocks).instruction_count++;
        block_of[i] = program->blocks.count - 1;
    }
    for (int i = 0; i < count; i++)
        if (summarizer->targets[i] != MAP_ABSENT)
            add_successor(summarizer->arena, &program->blocks.items[block_of[i]],
                          block_of[summarizer->targets[i]]);
}

// What has no line of its own, such as a copy or a wait, serves the next instruction that has.
static void spread_locations(Program *program) {
    Location earlier = program->kernel->location;
    for (int b = 0; b < program->blocks.count; b++) {
        Instruction *first =
            &program->instructions.items[program->blocks.items[b].first_instruction];
        int count = program->blocks.items[b].instruction_count;
        for (int i = count - 2; i >= 0; i--)
            if (!first[i].location.line)
                first[i].location = first[i + 1].location;
        for (int i = 0; i < count; i++)
            earlier = first[i].location = first[i].location.line ? first[i].location : earlier;
    }
}

static bool take_resources(const Summarizer *summarizer) {
    static const char *const names[RESOURCE_COUNT] = {"VGPRs", "AGPRs", "SGPRs", "bytes of scratch",
                                                      "bytes of LDS"};
    Program *program = summarizer->program;
    const StatedAmount *uses = summarizer->code->resources;
    for (int i = 0; i < RESOURCE_COUNT; i++)
        if (!uses[i].is_known && (i != RESOURCE_AGPRS || program->target.arch == ARCH_CDNA))
            return diagnose(summarizer->diagnostics, DIAGNOSTIC_ERROR, program->kernel->location,
                            "nothing says how many %s '%s' takes", names[i], program->kernel->name);
    // From CDNA 2 on, the AGPRs follow the VGPRs in one file. Before, each kind has its own.
    int vgprs = uses[RESOURCE_VGPRS].amount, agprs = uses[RESOURCE_AGPRS].amount;
    program->gprs = agprs && program->target.generation > GENERATION_CDNA1
                        ? (int)round_up(vgprs, 4) + agprs
                        : max_int(vgprs, agprs);
    program->sgprs = uses[RESOURCE_SGPRS].amount;
    program->scratch_bytes = uses[RESOURCE_SCRATCH_BYTES].amount;
    program->lds_bytes = uses[RESOURCE_LDS_BYTES].amount;
    return true;
}

// What it takes to read the listing back. Returns the number of its lines.
static int write_heading(Text *listing, const Program *program) {
    const int *group = program->kernel->required_local;
    const char *name = program->kernel->name;
    text_printf(listing, "; .kernel %.*s\n; .target %s\n; .wave_size %d\n",
                (int)strcspn(name, "\n"), name, program->target.name, program->target.wave_size);
    if (group[0])
        text_printf(listing, "; .group_size %d %d %d\n", group[0], group[1], group[2]);
    return group[0] ? 4 : 3;
}

static void write_listing(const Summarizer *summarizer) {
    const MachineCode *code = summarizer->code;
    Program *program = summarizer->program;
    Text listing = {.arena = summarizer->scratch};
    for (int i = 0, label = 0, line = write_heading(&listing, program);
         i < code->instructions.count; i++) {
        for (; label < code->labels.count && code->labels.items[label].instruction <= i; label++) {
            if (!summarizer->labels[i])
                continue;
            text_printf(&listing, "%s:\n", code->labels.items[label].name);
            line++;
        }
        const MachineInstruction *machine = &code->instructions.items[i];
        text_printf(&listing, "    %s%s\n", machine->text, machine->is_spill ? " ; spill" : "");
        program->instructions.items[i].listing_line = line++;
    }
    text_printf(&listing, "; %d VGPRs, %d SGPRs, %d bytes of scratch, %d bytes of LDS\n",
                program->gprs, program->sgprs, program->scratch_bytes, program->lds_bytes);
    program->listing = arena_strdup(summarizer->arena, text_string(&listing));
}

bool gcn_summarize(Arena *arena, Arena *scratch, const MachineCode *code, Program *program,
                   Diagnostics *diagnostics) {
    int count = code->instructions.count;
    Summarizer summarizer = {.arena = arena,
                             .scratch = scratch,
                             .code = code,
                             .program = program,
                             .diagnostics = diagnostics,
                             .opcode_numbers = {.arena = scratch},
                             .labelled = {.arena = scratch},
                             .flows = ARENA_ARRAY(scratch, GcnFlow, count),
                             .targets = ARENA_ARRAY(scratch, int, count),
                             .labels = ARENA_ARRAY(scratch, const char *, count)};
    if (!describe_instructions(&summarizer) || !take_resources(&summarizer) ||
        !find_targets(&summarizer))
        return false;
    find_blocks(&summarizer);
    spread_locations(program);
    gcn_find_liveness(scratch, program, code->instructions.items);
    write_listing(&summarizer);
    return true;
}
