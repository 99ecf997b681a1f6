#include "isa/gcn/decode/decoder.h"

#include <llvm/MC/MCContext.h>
#include <llvm/MC/MCExpr.h>
#include <llvm/MC/MCInst.h>
#include <llvm/MC/MCRegisterInfo.h>
#include <llvm/MC/MCSymbol.h>
#include <llvm/Support/Casting.h>

using namespace llvm;

namespace {

const char *copy(Arena *arena, StringRef text) {
    return arena_strndup(arena, text.data(), text.size());
}

// A long jump's target is the first symbol in `(target - here) & mask`.
const MCSymbol *first_symbol(const MCExpr *expression) {
    while (const auto *binary = dyn_cast<MCBinaryExpr>(expression))
        expression = binary->getLHS();
    const auto *reference = dyn_cast<MCSymbolRefExpr>(expression);
    return reference ? &reference->getSymbol() : nullptr;
}

// Whether the hardware reads a source operand. An export's follow its target, and its last two
// operands say whether they hold pairs of halves, and which channels are enabled. The first of a
// DPP instruction is only the result's old value, for the lanes that it leaves alone.
bool is_read(const MCInst &instruction, const MCInstrDesc &description, StringRef opcode,
             unsigned operand) {
    if (opcode.starts_with("EXP")) {
        unsigned last = instruction.getNumOperands() - 1, source = operand - 1;
        int64_t channels = instruction.getOperand(last).getImm();
        bool compressed = instruction.getOperand(last - 1).getImm();
        return compressed ? channels >> 2 * source & 3 : channels >> source & 1;
    }
    return operand != description.getNumDefs() || !opcode.contains("_dpp") ||
           description.getOperandConstraint(operand, MCOI::TIED_TO) < 0;
}

} // namespace

Decoder::Decoder(MCContext &context, const Target &target, const MCInstrInfo &opcodes, Arena *arena,
                 MachineCode &code)
    : MCStreamer(context), arena(arena), code(code), opcodes(opcodes),
      printer(target.createMCInstPrinter(context.getTargetTriple(), 0, *context.getAsmInfo(),
                                         opcodes, *context.getRegisterInfo())) {
    context.setUseNamesOnTempLabels(true);
    target.createNullTargetStreamer(*this); // which this then owns
}

// A tuple is named after its members, "VGPR4_VGPR5", and encoded as the first.
void Decoder::add_registers(MachineInstruction &decoded, MCRegister name, bool is_result) const {
    const MCRegisterInfo &registers = *getContext().getRegisterInfo();
    StringRef spelling = name && name < registers.getNumRegs() ? registers.getName(name) : "";
    if (spelling.substr(1, 3) != "GPR" || spelling.contains("NULL"))
        return;
    int first = registers.getEncodingValue(name) % FIRST_AGPR;
    int count = static_cast<int>(spelling.count("GPR"));
    if (spelling[0] == 'S') {
        decoded.sgprs_reached = std::max(decoded.sgprs_reached, first + count);
        return;
    }
    first += spelling[0] == 'A' ? FIRST_AGPR : 0;
    for (int i = first; i < first + count; i++)
        (is_result ? decoded.writes : decoded.reads).words[i / 64] |= UINT64_C(1) << i % 64;
    if (!decoded.data_registers)
        decoded.data_registers = count;
}

void Decoder::decode_operands(const MCInst &instruction, MachineInstruction &decoded) const {
    const MCInstrDesc &description = opcodes.get(instruction.getOpcode());
    StringRef opcode = opcodes.getName(instruction.getOpcode());
    decoded.has_result = description.getNumDefs() > 0;
    bool has_immediate = false;
    for (unsigned i = 0; i < instruction.getNumOperands(); i++) {
        const MCOperand &operand = instruction.getOperand(i);
        bool is_result = i < description.getNumDefs();
        if (operand.isReg() && (is_result || is_read(instruction, description, opcode, i))) {
            add_registers(decoded, operand.getReg(), is_result);
        } else if (operand.isImm()) {
            decoded.last_immediate = operand.getImm();
            if (!std::exchange(has_immediate, true))
                decoded.first_immediate = operand.getImm();
        } else if (const MCSymbol *symbol =
                       operand.isExpr() ? first_symbol(operand.getExpr()) : nullptr) {
            decoded.label = copy(arena, symbol->getName());
        }
    }
}

void Decoder::emitInstruction(const MCInst &instruction, const MCSubtargetInfo &chip) {
    SmallString<128> text;
    raw_svector_ostream stream(text);
    printer->printInst(&instruction, 0, "", chip, stream);
    MachineInstruction decoded = {};
    decoded.text = copy(arena, text.str().trim());
    decoded.opcode = instruction.getOpcode();
    decode_operands(instruction, decoded);
    ARRAY_PUSH(arena, &code.instructions, decoded);
}

void Decoder::emitLabel(MCSymbol *symbol, SMLoc place) {
    MCStreamer::emitLabel(symbol, place);
    ARRAY_PUSH(arena, &code.labels,
               MachineLabel{copy(arena, symbol->getName()), code.instructions.count});
}
