#include "isa/gcn/read/program.h"

#include "isa/gcn/decode/summary.h"
#include "isa/gcn/read/assembler.h"
#include "isa/gcn/read/disassembly.h"
#include "support/numbers.h"
#include "support/paths.h"
#include "support/text.h"

#include <string.h>
#include <strings.h>

typedef struct {
    Arena *scratch;
    ListedKernel listed;
    Kernel *kernel;
    Target target;
    MachineCode code;
    Diagnostics *diagnostics;
    bool names_chip;
} KernelReader;

static bool refuse(const KernelReader *reader, int line, const char *message) {
    Location location = {reader->kernel->location.file, line, 0};
    return diagnose(reader->diagnostics, DIAGNOSTIC_ERROR, location, "'%s' on %s: %s%s",
                    reader->kernel->name, reader->listed.chip, message,
                    reader->names_chip ? ""
                                       : "; if the code is for another chip, name it with --gpu");
}

// Only wavefronts of 32 use the lower half of a mask by itself.
static int wave_size_of(const ListedKernel *listed, const Target *target) {
    const char *text = listed->assembly;
    if (target->arch != ARCH_RDNA)
        return 64;
    if (listed->wave_size == 32 || listed->wave_size == 64)
        return listed->wave_size;
    if (text && (strstr(text, "saveexec_b64") || strstr(text, "vcc,") || strstr(text, "exec,")))
        return 64;
    return text && (strstr(text, "vcc_lo") || strstr(text, "exec_lo")) ? 32 : target->wave_size;
}

// Bytes of one generation often decode as other instructions of the next. The tools spell a few
// mnemonics differently, so most must agree, and only in their first letters.
static int first_disagreement(const KernelReader *reader) {
    enum { COMPARED_LETTERS = 5, TOLERATED_ONE_IN = 16 };
    int count = reader->code.instructions.count, disagreements = 0, first = 0;
    for (int i = 0; i < count && i < reader->listed.spans.count; i++) {
        const EncodedSpan *span = &reader->listed.spans.items[i];
        if (span->text &&
            strncasecmp(span->text, reader->code.instructions.items[i].text,
                        min_int(COMPARED_LETTERS, (int)strcspn(span->text, " \t"))) != 0 &&
            !disagreements++)
            first = span->line;
    }
    return disagreements > count / TOLERATED_ONE_IN ? first : 0;
}

static bool disassemble(KernelReader *reader) {
    AssemblyError error = gcn_disassemble(reader->scratch, &reader->listed, &reader->code);
    if (error.message)
        return refuse(reader, error.line, error.message);
    if (first_disagreement(reader))
        return refuse(reader, first_disagreement(reader), "these bytes are another instruction");
    const MachineInstruction *stray = gcn_label_branches(reader->scratch, &reader->code);
    return !stray || refuse(reader, stray->location.line, "a branch leads out of the kernel");
}

static bool decode(KernelReader *reader) {
    const ListedKernel *listed = &reader->listed;
    gcn_initialize_assembler();
    bool is_encoded = listed->spans.count && listed->spans.count >= listed->statement_count;
    if (is_encoded && reader->target.generation >= GENERATION_GCN3)
        return disassemble(reader);
    if (!listed->assembly)
        return refuse(
            reader, 0,
            "LLVM can't disassemble GCN 1 and 2; give the assembly, as `clang -S` writes it");
    AssemblyError error = gcn_assemble(reader->scratch, listed, &reader->code);
    return !error.message || refuse(reader, error.line, error.message);
}

static bool has_instruction(const MachineCode *code, const char *prefix) {
    for (int i = 0; i < code->instructions.count; i++)
        if (starts_with(code->instructions.items[i].text, prefix))
            return true;
    return false;
}

static void drop_padding(MachineCode *code) {
    while (code->instructions.count > 1 &&
           (starts_with(ARRAY_LAST(&code->instructions).text, "s_code_end") ||
            starts_with(ARRAY_LAST(&code->instructions).text, "s_nop")))
        code->instructions.count--;
}

// A compiler's kernel ends with s_endpgm or a jump. Code without a name may be any fragment.
static bool is_whole(const KernelReader *reader) {
    const MachineInstruction *last = &ARRAY_LAST(&reader->code.instructions);
    return !reader->listed.symbol || starts_with(last->text, "s_endpgm") ||
           starts_with(last->text, "s_branch") || starts_with(last->text, "s_setpc") ||
           has_instruction(&reader->code, "s_endpgm") ||
           refuse(reader, last->location.line, "the code is cut short, as it has no s_endpgm");
}

static Stage stage_of(const MachineCode *code) {
    if (has_instruction(code, "exp pos") || has_instruction(code, "export pos"))
        return STAGE_VERTEX;
    return has_instruction(code, "exp") ? STAGE_PIXEL : STAGE_COMPUTE;
}

// A figure that the file leaves out is taken from the code where that shows it.
static void count_registers(KernelReader *reader) {
    enum { VCC_REGISTERS = 2 };
    int highest[RESOURCE_COUNT] = {0};
    for (int i = 0; i < reader->code.instructions.count; i++) {
        const MachineInstruction *instruction = &reader->code.instructions.items[i];
        highest[RESOURCE_SGPRS] =
            max_int(highest[RESOURCE_SGPRS], instruction->sgprs_reached + VCC_REGISTERS);
        for (int word = 0; word < COUNT_OF(instruction->reads.words); word++) {
            uint64_t used = instruction->reads.words[word] | instruction->writes.words[word];
            int *count = &highest[64 * word < FIRST_AGPR ? RESOURCE_VGPRS : RESOURCE_AGPRS];
            if (used)
                *count = max_int(*count, 64 * word % FIRST_AGPR + 64 - __builtin_clzll(used));
        }
    }
    const StatedAmount *stated = reader->listed.resources;
    if (stated[RESOURCE_VGPRS].is_known) // with the AGPRs in it
        highest[RESOURCE_AGPRS] = 0;
    for (int i = 0; i < RESOURCE_COUNT; i++)
        reader->code.resources[i] =
            stated[i].is_known ? stated[i] : (StatedAmount){true, highest[i]};
}

static void warn_of_unknown_memory(const KernelReader *reader, const Program *program) {
    bool uses_lds = false, uses_scratch = false;
    for (int i = 0; i < program->instructions.count; i++) {
        const Instruction *instruction = &program->instructions.items[i];
        uses_lds |= instruction->unit == UNIT_LDS &&
                    !(instruction->traits & (TRAIT_SHUFFLES | TRAIT_INTERPOLATES));
        uses_scratch |= (instruction->traits & TRAIT_SCRATCH) != 0;
    }
    static const char warning[] =
        "the file doesn't say how much %s '%s' takes, so none is assumed; "
        "a line `; %s: BYTES` after its code says it";
    const StatedAmount *stated = reader->listed.resources;
    const Kernel *kernel = reader->kernel;
    if (uses_lds && !stated[RESOURCE_LDS_BYTES].is_known)
        diagnose(reader->diagnostics, DIAGNOSTIC_WARNING, kernel->location, warning, "LDS",
                 kernel->name, "LDSByteSize");
    if (uses_scratch && !stated[RESOURCE_SCRATCH_BYTES].is_known)
        diagnose(reader->diagnostics, DIAGNOSTIC_WARNING, kernel->location, warning, "scratch",
                 kernel->name, "ScratchSize");
}

static void place_instructions(KernelReader *reader) {
    IntList spills = reader->listed.spill_lines;
    for (int i = 0, spill = 0; i < reader->code.instructions.count; i++) {
        MachineInstruction *instruction = &reader->code.instructions.items[i];
        instruction->location.file = reader->kernel->location.file;
        while (spill < spills.count && spills.items[spill] < instruction->location.line)
            spill++;
        instruction->is_spill =
            spill < spills.count && spills.items[spill] == instruction->location.line;
    }
}

// A code object has no lines, so it takes those of the listing that is made of it. Under the HSA
// ABI the first four SGPRs describe the scratch.
static void finish(const KernelReader *reader, Program *program) {
    bool has_spills = false;
    for (int i = 0; i < program->instructions.count; i++) {
        const MachineInstruction *machine = &reader->code.instructions.items[i];
        Instruction *instruction = &program->instructions.items[i];
        if (!reader->listed.assembly)
            instruction->location.line = instruction->listing_line + 1;
        if (program->scratch_bytes && reader->listed.largest_group &&
            starts_with(machine->text, "buffer_") && strstr(machine->text, " s[0:3],"))
            instruction->traits |= TRAIT_SCRATCH;
        if (starts_with(machine->text, "s_swappc") || starts_with(machine->text, "s_call"))
            diagnose(reader->diagnostics, DIAGNOSTIC_WARNING, instruction->location,
                     "the function that '%s' calls here is not counted", reader->kernel->name);
        has_spills |= machine->is_spill;
    }
    program->spill_bytes = min_int(program->scratch_bytes, reader->listed.spilt_registers
                                                               ? 4 * reader->listed.spilt_registers
                                                           : has_spills ? program->scratch_bytes
                                                                        : 0);
    warn_of_unknown_memory(reader, program);
}

static Kernel *describe_kernel(Arena *arena, const char *path, const ListedKernel *listed) {
    const char *file = path_name(path);
    Kernel *kernel = ARENA_NEW(arena, Kernel);
    *kernel = (Kernel){.name = listed->symbol ? gcn_demangle(arena, listed->symbol)
                                              : arena_strndup(arena, file, strcspn(file, ".")),
                       .location = {path, max_int(listed->line, 1), 0},
                       .language = LANGUAGE_ISA};
    kernel->launch_bound = listed->largest_group < MAX_GROUP_THREADS ? listed->largest_group : 0;
    const int *size = listed->group_size;
    double threads = (double)size[0] * size[1] * size[2];
    if (threads >= 1 && threads <= MAX_GROUP_THREADS)
        memcpy(kernel->required_local, size, sizeof kernel->required_local);
    return kernel;
}

static Program *read_kernel(Arena *arena, KernelReader *reader) {
    if (!decode(reader) || !reader->code.instructions.count)
        return NULL;
    drop_padding(&reader->code);
    bool returns =
        !has_instruction(&reader->code, "s_endpgm") && has_instruction(&reader->code, "s_setpc");
    if ((returns && !reader->listed.is_declared) || !is_whole(reader))
        return NULL;
    reader->kernel->stage = stage_of(&reader->code);
    place_instructions(reader);
    count_registers(reader);
    Program *program = ARENA_NEW(arena, Program);
    *program = (Program){.kernel = reader->kernel, .target = reader->target};
    if (!gcn_summarize(arena, reader->scratch, &reader->code, program, reader->diagnostics))
        return NULL;
    finish(reader, program);
    return program;
}

Program *gcn_listed_program(Arena *arena, const char *path, ListedKernel listed,
                            const Target *target, Diagnostics *diagnostics) {
    KernelReader reader = {.scratch = arena_create(),
                           .listed = listed,
                           .kernel = describe_kernel(arena, path, &listed),
                           .target = *target,
                           .diagnostics = diagnostics,
                           .names_chip = listed.chip != NULL};
    if (!listed.chip || !gcn_llvm_knows_chip(listed.chip))
        reader.listed.chip = target->name;
    reader.target.wave_size = reader.listed.wave_size = wave_size_of(&listed, target);
    Program *program = read_kernel(arena, &reader);
    arena_destroy(reader.scratch);
    return program;
}
