#include "isa/gcn/read/assembler.h"

#include "isa/gcn/decode/decoder.h"

#include <llvm-c/Target.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/MC/MCAsmInfo.h>
#include <llvm/MC/MCContext.h>
#include <llvm/MC/MCDisassembler/MCDisassembler.h>
#include <llvm/MC/MCObjectFileInfo.h>
#include <llvm/MC/MCParser/MCTargetAsmParser.h>
#include <llvm/MC/MCRegisterInfo.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/TargetParser/TargetParser.h>

using namespace llvm;

namespace {

constexpr const char *TRIPLE = "amdgcn--";

const Target &amdgcn() {
    std::string error;
    return *TargetRegistry::lookupTarget(TRIPLE, error);
}

// The target as LLVM first registers it.
const Target &unguarded_amdgcn() {
    static const Target original = amdgcn();
    return original;
}

MCTargetAsmParser *create_guarded_parser(const MCSubtargetInfo &chip, MCAsmParser &parser,
                                         const MCInstrInfo &opcodes,
                                         const MCTargetOptions &options) {
    for (const char *directive : {".include", ".incbin", ".print"})
        parser.addAliasForDirective(directive, "no directive");
    return unguarded_amdgcn().createMCAsmParser(chip, parser, opcodes, options);
}

// LLVM's tables for a kernel's chip.
struct ChipTables {
    explicit ChipTables(const ListedKernel &kernel)
        : registers(target.createMCRegInfo(TRIPLE)),
          syntax(target.createMCAsmInfo(*registers, TRIPLE, options)),
          opcodes(target.createMCInstrInfo()),
          chip(target.createMCSubtargetInfo(TRIPLE, kernel.chip,
                                            kernel.wave_size == 32 ? "+wavefrontsize32"
                                                                   : "+wavefrontsize64")),
          context(Triple(TRIPLE), syntax.get(), registers.get(), chip.get(), &sources, &options),
          sections(target.createMCObjectFileInfo(context, false)) {
        context.setObjectFileInfo(sections.get());
    }

    const Target &target = amdgcn();
    MCTargetOptions options;
    SourceMgr sources;
    std::unique_ptr<MCRegisterInfo> registers;
    std::unique_ptr<MCAsmInfo> syntax;
    std::unique_ptr<MCInstrInfo> opcodes;
    std::unique_ptr<MCSubtargetInfo> chip;
    MCContext context;
    std::unique_ptr<MCObjectFileInfo> sections;
};

// Gives each instruction its line, and keeps the first error.
class ListingDecoder final : public Decoder {
  public:
    ListingDecoder(ChipTables &tables, Arena *arena, const ListedKernel &kernel, MachineCode &code)
        : Decoder(tables.context, tables.target, *tables.opcodes, arena, code), kernel(kernel),
          sources(tables.sources), line(kernel.line) {}

    void emitInstruction(const MCInst &instruction, const MCSubtargetInfo &chip) override {
        move_to(instruction.getLoc());
        Decoder::emitInstruction(instruction, chip);
        ARRAY_LAST(&code.instructions).location.line = line;
    }

    void emitLabel(MCSymbol *symbol, SMLoc place) override {
        move_to(place);
        Decoder::emitLabel(symbol, place);
    }

    void fail(SMLoc place, StringRef message) {
        move_to(place);
        if (!error.message)
            error = {arena_strndup(arena, message.data(), message.size()), line};
    }

    AssemblyError error = {};

  private:
    // What a macro expands to has no line of its own, and takes the latest.
    void move_to(SMLoc place) {
        if (!place.isValid() || sources.FindBufferContainingLoc(place) != sources.getMainFileID())
            return;
        int index = static_cast<int>(sources.FindLineNumber(place)) - 1;
        if (index < kernel.assembly_lines.count)
            line = kernel.assembly_lines.items[index];
    }

    void on_data() override {
        fail(getStartTokLoc(), "raw data stands among the instructions");
    }

    const ListedKernel &kernel;
    const SourceMgr &sources;
    int line;
};

void note_complaint(const SMDiagnostic &complaint, void *decoder) {
    if (complaint.getKind() == SourceMgr::DK_Error)
        static_cast<ListingDecoder *>(decoder)->fail(complaint.getLoc(), complaint.getMessage());
}

} // namespace

void gcn_initialize_assembler(void) {
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTargetMC();
    LLVMInitializeAMDGPUAsmParser();
    LLVMInitializeAMDGPUDisassembler();
    unguarded_amdgcn();
    TargetRegistry::RegisterMCAsmParser(const_cast<Target &>(amdgcn()), create_guarded_parser);
}

bool gcn_llvm_knows_chip(const char *chip) {
    return AMDGPU::parseArchAMDGCN(chip) != AMDGPU::GK_NONE;
}

AssemblyError gcn_assemble(Arena *arena, const ListedKernel *kernel, MachineCode *code) {
    ChipTables tables(*kernel);
    ListingDecoder decoder(tables, arena, *kernel, *code);
    tables.sources.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(kernel->assembly), SMLoc());
    tables.sources.setDiagHandler(note_complaint, &decoder);
    tables.context.setDiagnosticHandler(
        [&](const SMDiagnostic &complaint, auto &&...) { note_complaint(complaint, &decoder); });
    std::unique_ptr<MCAsmParser> parser(
        createMCAsmParser(tables.sources, tables.context, decoder, *tables.syntax));
    std::unique_ptr<MCTargetAsmParser> instructions(
        tables.target.createMCAsmParser(*tables.chip, *parser, *tables.opcodes, tables.options));
    parser->setTargetParser(*instructions);
    parser->Run(false, true); // symbols that other parts of the file define stay undefined
    return decoder.error;
}

AssemblyError gcn_disassemble(Arena *arena, const ListedKernel *kernel, MachineCode *code) {
    ChipTables tables(*kernel);
    ListingDecoder decoder(tables, arena, *kernel, *code);
    if (AMDGPU::getIsaVersion(kernel->chip).Major >= 11) // newer compilers use halves of registers
        tables.chip->ApplyFeatureFlag("+real-true16");
    std::unique_ptr<MCDisassembler> disassembler(
        tables.target.createMCDisassembler(*tables.chip, tables.context));
    for (const EncodedSpan &span : ArrayRef(kernel->spans.items, kernel->spans.count)) {
        for (uint64_t offset = 0, size = 0; offset < span.size; offset += size) {
            MCInst instruction;
            uint64_t address = span.address + offset;
            if (disassembler->getInstruction(instruction, size,
                                             {span.bytes + offset, span.size - offset}, address,
                                             nulls()) == MCDisassembler::Fail)
                return {arena_printf(arena, "the bytes at 0x%llx are no instruction",
                                     static_cast<unsigned long long>(address)),
                        span.line};
            decoder.emitInstruction(instruction, *tables.chip);
            ARRAY_LAST(&code->instructions).location.line = span.line;
            ARRAY_LAST(&code->instructions).address = address;
        }
    }
    return {};
}

const char *gcn_demangle(Arena *arena, const char *symbol) {
    ItaniumPartialDemangler demangler;
    std::unique_ptr<char, decltype(&free)> name(
        demangler.partialDemangle(symbol) ? nullptr : demangler.getFunctionName(nullptr, nullptr),
        free);
    return arena_strdup(arena, name ? name.get() : symbol);
}
