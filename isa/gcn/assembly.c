// The assembly is verbose: a comment names each block's IR block, marks spills, and after the code
// gives the registers and memory used. `.loc` lines carry the numbers of tracing.h.
#include "isa/gcn/assembly.h"

#include "isa/gcn/registers.h"
#include "support/hash.h"
#include "support/map.h"
#include "support/numbers.h"
#include "support/text.h"

#include <llvm-c/Target.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *mnemonic; // in the program's arena
    GcnOpcode opcode;
} KnownOpcode;

typedef struct {
    int block;
    uint64_t label;
} Jump;

typedef struct {
    Arena *arena, *scratch;
    const Tracing *tracing;
    const SlicedFunction *sliced;
    Program *program;
    Diagnostics *diagnostics;
    Text listing;
    int listing_lines;
    const TracedLine *line; // of the instructions being read

    ARRAY(KnownOpcode) opcodes;
    LLVMBasicBlockRef *ir_blocks;
    Map opcode_numbers, ir_block_numbers, label_blocks; // by the key of a name
    ARRAY(RegisterUse) uses;
    ARRAY(Jump) jumps;
    uint64_t named_label; // the last that an operand named: where a long jump goes
    bool after_branch, after_end, in_inline_assembly, has_spills;
} Reader;

static void index_ir_blocks(Reader *reader) {
    int count = (int)LLVMCountBasicBlocks(reader->sliced->function);
    reader->ir_blocks = ARENA_ARRAY(reader->scratch, LLVMBasicBlockRef, count);
    LLVMGetBasicBlocks(reader->sliced->function, reader->ir_blocks);
    for (int i = 0; i < count; i++) {
        const char *name = ir_name(LLVMBasicBlockAsValue(reader->ir_blocks[i]));
        map_put(&reader->ir_block_numbers, name_key(name, strlen(name)), i);
    }
}

// A block without instructions becomes the one that follows it.
static void start_block(Reader *reader, int ir_block) {
    Program *program = reader->program;
    if (!program->blocks.count || ARRAY_LAST(&program->blocks).instruction_count) {
        if (program->blocks.count && !reader->after_end)
            ARRAY_PUSH(reader->arena, &ARRAY_LAST(&program->blocks).successors,
                       program->blocks.count);
        ARRAY_PUSH(reader->arena, &program->blocks,
                   (Block){.first_instruction = program->instructions.count});
    }
    ARRAY_LAST(&program->blocks).ir_block = ir_block;
    reader->after_branch = reader->after_end = false;
}

// What inline assembly starts runs as often as what came before it.
static void split_block(Reader *reader) {
    start_block(reader, ARRAY_LAST(&reader->program->blocks).ir_block);
}

static int named_ir_block(const Reader *reader, const char *comment) {
    const char *name = strstr(comment, "; %");
    if (!name)
        return 0;
    name += strlen("; %");
    int number = map_get(&reader->ir_block_numbers, name_key(name, strcspn(name, " ")));
    return number == MAP_ABSENT ? 0 : sliced_block(reader->sliced, reader->ir_blocks[number]);
}

static void read_label(Reader *reader, const char *text) {
    size_t length = strcspn(text, ":");
    if (starts_with(text, ".Lfunc") || starts_with(text, ".Lpost_getpc") ||
        (starts_with(text, ".Ltmp") && !reader->in_inline_assembly))
        return;
    if (starts_with(text, ".LBB"))
        start_block(reader, named_ir_block(reader, text));
    else
        split_block(reader);
    map_put(&reader->label_blocks, name_key(text, length), reader->program->blocks.count - 1);
    text_printf(&reader->listing, "%.*s:\n", (int)length, text);
    reader->listing_lines++;
}

static const KnownOpcode *find_opcode(Reader *reader, const char *text, size_t length) {
    uint64_t key = name_key(text, length);
    int number = map_get(&reader->opcode_numbers, key);
    if (number != MAP_ABSENT)
        return &reader->opcodes.items[number];
    KnownOpcode known = {.mnemonic = arena_strndup(reader->arena, text, length)};
    if (!gcn_find_opcode(known.mnemonic, &known.opcode))
        return NULL;
    map_put(&reader->opcode_numbers, key, reader->opcodes.count);
    ARRAY_PUSH(reader->scratch, &reader->opcodes, known);
    return &ARRAY_LAST(&reader->opcodes);
}

// An atomic's first operand gets the old value if a flag asks for it.
static FirstOperand first_operand(const KnownOpcode *known, const char *operands) {
    bool returns =
        (known->opcode.traits & TRAIT_ATOMIC) &&
        (strstr(operands, " glc") || strstr(operands, " sc0") || strstr(operands, "RETURN"));
    if (!returns)
        return known->opcode.first;
    bool in_place =
        starts_with(known->mnemonic, "buffer_") || starts_with(known->mnemonic, "image_");
    return in_place ? FIRST_UPDATED : FIRST_WRITTEN;
}

static FirstOperand first_of_dual_half(const char *half) {
    return starts_with(half, "v_dual_fmac") || starts_with(half, "v_dual_dot2acc") ? FIRST_UPDATED
                                                                                   : FIRST_WRITTEN;
}

static RegisterUse registers_used(const KnownOpcode *known, const char *text,
                                  const char *operands) {
    RegisterUse use = {0};
    const char *second = known->opcode.cost == COST_DUAL ? strstr(operands, ":: ") : NULL;
    if (second) {
        registers_read_operands(&use, operands, second - operands, first_of_dual_half(text));
        second += strlen(":: ");
        registers_read_operands(&use, second, strlen(second), first_of_dual_half(second));
    } else {
        registers_read_operands(&use, operands, strlen(operands), first_operand(known, operands));
    }
    return use;
}

// The traced line's access, if it is one that this unit could perform.
static TracedAccess access_of(const Reader *reader, const Instruction *instruction) {
    bool writes =
        instruction->unit == UNIT_WRITE || (instruction->traits & (TRAIT_WRITES | TRAIT_ATOMIC));
    TracedAccess access = writes ? reader->line->write : reader->line->read;
    int space = access.address_space;
    bool fits = instruction->unit == UNIT_SCALAR_MEMORY
                    ? space == ADDRESS_GLOBAL || space == ADDRESS_CONSTANT
                    : (instruction->unit == UNIT_LDS) == (space == ADDRESS_LOCAL);
    return fits ? access : (TracedAccess){0};
}

static void describe_access(Reader *reader, Instruction *instruction, const char *operands,
                            const char *comment) {
    const char *channels = strstr(operands, "dmask:");
    if (channels && !starts_with(instruction->mnemonic, "image_gather"))
        instruction->bytes = 4 * __builtin_popcountl(strtoul(channels + strlen("dmask:"), NULL, 0));
    else if (channels)
        instruction->bytes = 16;
    if (strstr(comment, "Folded Spill") || strstr(comment, "Folded Reload")) {
        instruction->traits |= TRAIT_SCRATCH;
        reader->has_spills = true;
        return;
    }
    TracedAccess access = access_of(reader, instruction);
    instruction->ir_access = sliced_access(reader->sliced, access.instruction);
    if (access.address_space < 0) {
        instruction->traits |= TRAIT_IMAGE;
        instruction->argument = ir_constant_operand(access.instruction, 0);
    } else if (access.address_space == ADDRESS_PRIVATE) {
        instruction->traits |= TRAIT_SCRATCH;
    }
}

static void describe_export(Instruction *instruction, const char *operands) {
    for (const char *word = strstr(operands, " v"); word; word = strstr(word + 1, " v"))
        instruction->bytes += word[2] == 'm' ? 0 : strstr(operands, " compr") ? 2 : 4;
    if (starts_with(operands, " mrt") && !starts_with(operands, " mrtz") && instruction->bytes)
        instruction->traits |= TRAIT_COLOUR;
}

// A counter is an operand, `s_waitcnt vmcnt(2)`, or from RDNA 4 on in the name, `s_wait_loadcnt
// 0x2`. Where a name holds two, each has a byte of the operand.
static int awaited_count(const char *text, const char *const counters[3], int shift) {
    const char *operands = text + strcspn(text, " ");
    for (int i = 0; i < 3; i++) {
        const char *found = strstr(text, counters[i]);
        if (found && found > operands)
            return (int)strtol(found + strlen(counters[i]) + 1, NULL, 10);
        if (found)
            return (int)(strtol(operands, NULL, 0) >> (strstr(text, "cnt_dscnt") ? shift : 0) & 63);
    }
    return -1;
}

static void describe_wait(Instruction *instruction, const char *text) {
    instruction->pending_fetches =
        awaited_count(text, (const char *[]){"vmcnt", "loadcnt", "samplecnt"}, 8);
    instruction->pending_lds =
        awaited_count(text, (const char *[]){"lgkmcnt", "dscnt", "kmcnt"}, 0);
    if (instruction->pending_fetches < 0 && instruction->pending_lds < 0)
        instruction->traits &= ~TRAIT_WAITS;
}

static void assume_no_branch(Reader *reader) {
    ARRAY_PUSH(reader->arena, &reader->program->assembly_branches, reader->line->location);
}

static void follow_control(Reader *reader, const Instruction *instruction, const char *operands) {
    const char *mnemonic = instruction->mnemonic;
    const char *label = strstr(operands, "(.LBB");
    if (label)
        reader->named_label = name_key(label + 1, strcspn(label + 1, "-)"));
    if (instruction->traits & TRAIT_BRANCHES) {
        operands += strspn(operands, " ");
        Jump jump = {reader->program->blocks.count - 1, starts_with(mnemonic, "s_setpc")
                                                            ? reader->named_label
                                                            : name_key(operands, strlen(operands))};
        ARRAY_PUSH(reader->scratch, &reader->jumps, jump);
        reader->after_branch = true;
        reader->after_end = !starts_with(mnemonic, "s_cbranch");
        if (reader->in_inline_assembly)
            assume_no_branch(reader);
    } else if (starts_with(mnemonic, "s_endpgm")) {
        reader->after_branch = reader->after_end = true;
    }
}

// Cuts the text off before its comment, which it returns.
static const char *split_comment(char *text) {
    size_t length = strcspn(text, ";");
    const char *comment = text[length] ? text + length + 1 : "";
    while (length && (text[length - 1] == ' ' || text[length - 1] == '\t'))
        length--;
    text[length] = '\0';
    return comment;
}

static bool read_instruction(Reader *reader, char *text) {
    Program *program = reader->program;
    const char *comment = split_comment(text), *operands = text + strcspn(text, " ");
    const KnownOpcode *known = find_opcode(reader, text, operands - text);
    if (!known)
        return diagnose(reader->diagnostics, DIAGNOSTIC_ERROR,
                        reader->line->location.line ? reader->line->location
                                                    : program->kernel->location,
                        "the cost of the instruction '%.*s' on %s is not known",
                        (int)(operands - text), text, program->target.name);
    if (reader->after_end || (reader->after_branch && !starts_with(text, "s_branch")))
        split_block(reader);
    Instruction instruction = {.mnemonic = known->mnemonic,
                               .unit = known->opcode.unit,
                               .cost = known->opcode.cost,
                               .traits = known->opcode.traits,
                               .bytes = known->opcode.bytes,
                               .location = reader->line->location,
                               .listing_line = reader->listing_lines++,
                               .bundle = -1,
                               .argument = -1};
    if (instruction.bytes)
        describe_access(reader, &instruction, operands, comment);
    else if (instruction.unit == UNIT_EXPORT)
        describe_export(&instruction, operands);
    else if (instruction.traits & TRAIT_WAITS)
        describe_wait(&instruction, text);
    follow_control(reader, &instruction, operands);
    ARRAY_PUSH(reader->arena, &program->instructions, instruction);
    ARRAY_PUSH(reader->scratch, &reader->uses, registers_used(known, text, operands));
    ARRAY_LAST(&program->blocks).instruction_count++;
    text_printf(&reader->listing, "    %s%s\n", text,
                (instruction.traits & TRAIT_SCRATCH) && strstr(comment, "Folded") ? " ; spill"
                                                                                  : "");
    return true;
}

static bool emits_data(const char *directive) {
    static const char *const names[] = {".byte", ".short", ".long", ".quad",
                                        ".fill", ".zero",  ".asci"};
    for (int i = 0; i < COUNT_OF(names); i++)
        if (starts_with(directive, names[i]))
            return true;
    return false;
}

static bool read_code_line(Reader *reader, char *line) {
    char *text = line + strspn(line, " \t");
    if (starts_with(text, "; %bb.")) {
        start_block(reader, named_ir_block(reader, text + 1));
    } else if (starts_with(text, ";;#ASM")) {
        reader->in_inline_assembly = starts_with(text, ";;#ASMSTART");
    } else if (starts_with(text, ".loc\t")) {
        char *after_file;
        (void)strtol(text + strlen(".loc"), &after_file, 10);
        reader->line = tracing_line(reader->tracing, strtol(after_file, NULL, 10));
    } else if (*text != ';' && text[strcspn(text, ": \t")] == ':') {
        read_label(reader, text);
    } else if (reader->in_inline_assembly && *text == '.' && emits_data(text)) {
        return diagnose(reader->diagnostics, DIAGNOSTIC_ERROR, reader->line->location,
                        "inline assembly holds raw data, whose cost is not known");
    } else if (*text && *text != ';' && *text != '.' && !strstr(text, " = ")) {
        return read_instruction(reader, text);
    }
    return true;
}

static void link_jumps(Reader *reader) {
    for (int i = 0; i < reader->jumps.count; i++) {
        int to = map_get(&reader->label_blocks, reader->jumps.items[i].label);
        IntList *successors =
            &reader->program->blocks.items[reader->jumps.items[i].block].successors;
        bool is_new = to != MAP_ABSENT;
        for (int j = 0; j < successors->count; j++)
            is_new &= successors->items[j] != to;
        if (is_new)
            ARRAY_PUSH(reader->arena, successors, to);
    }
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

static int trailer_figure(const char *trailer, const char *key) {
    const char *found = strstr(trailer, key);
    return found ? (int)strtol(found + strlen(key), NULL, 10) : 0;
}

static int private_array_bytes(LLVMValueRef function) {
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(function));
    int bytes = 0;
    FOR_EACH_INSTRUCTION (instruction, LLVMGetEntryBasicBlock(function))
        if (LLVMIsAAllocaInst(instruction))
            bytes += (int)LLVMABISizeOfType(layout, LLVMGetAllocatedType(instruction));
    return bytes;
}

static void read_resources(Reader *reader, const char *trailer) {
    Program *program = reader->program;
    program->gprs = max_int(trailer_figure(trailer, "; NumVgprs:"),
                            trailer_figure(trailer, "; TotalNumVgprs:"));
    program->sgprs = trailer_figure(trailer, "; NumSgprs:");
    program->scratch_bytes = trailer_figure(trailer, "; ScratchSize:");
    program->lds_bytes = trailer_figure(trailer, "; LDSByteSize:");
    if (reader->has_spills)
        program->spill_bytes =
            max_int(4, program->scratch_bytes - private_array_bytes(reader->sliced->function));
    text_printf(&reader->listing, "; %d VGPRs, %d SGPRs, %d bytes of scratch, %d bytes of LDS\n",
                program->gprs, program->sgprs, program->scratch_bytes, program->lds_bytes);
}

bool gcn_read_assembly(Arena *arena, Arena *scratch, char *assembly, const Tracing *tracing,
                       const SlicedFunction *sliced, Program *program, Diagnostics *diagnostics) {
    Reader reader = {.arena = arena,
                     .scratch = scratch,
                     .tracing = tracing,
                     .sliced = sliced,
                     .program = program,
                     .diagnostics = diagnostics,
                     .listing = {.arena = scratch},
                     .line = tracing->lines.items,
                     .opcode_numbers = {.arena = scratch},
                     .ir_block_numbers = {.arena = scratch},
                     .label_blocks = {.arena = scratch}};
    char *code = strstr(assembly, "\n; %bb.0:"),
         *trailer = code ? strstr(code, "\n.Lfunc_end") : NULL;
    if (!trailer)
        return diagnose(diagnostics, DIAGNOSTIC_FAULT, program->kernel->location,
                        "LLVM generated no code for '%s'", program->kernel->name);
    *trailer++ = '\0';
    index_ir_blocks(&reader);
    for (char *line; (line = strsep(&code, "\n"));)
        if (!read_code_line(&reader, line))
            return false;
    link_jumps(&reader);
    spread_locations(program);
    read_resources(&reader, trailer);
    registers_trace(scratch, program, reader.uses.items);
    program->listing = arena_strdup(arena, text_string(&reader.listing));
    return true;
}
