// The decoder: an MCStreamer, as LLVM's code generator and assembler write to, that turns each
// MCInst into a MachineInstruction by LLVM's tables of operands and registers. It is for C++.
#pragma once

#include <llvm/MC/MCInstPrinter.h>
#include <llvm/MC/MCInstrInfo.h>
#include <llvm/MC/MCStreamer.h>
#include <llvm/MC/TargetRegistry.h>

extern "C" {
#include "isa/gcn/decode/machine_code.h"
}

class Decoder : public llvm::MCStreamer {
  public:
    // Adds to `code`, from `arena`.
    Decoder(llvm::MCContext &context, const llvm::Target &target, const llvm::MCInstrInfo &opcodes,
            Arena *arena, MachineCode &code);

    void emitInstruction(const llvm::MCInst &instruction,
                         const llvm::MCSubtargetInfo &chip) override;
    void emitLabel(llvm::MCSymbol *symbol, llvm::SMLoc place) override;

    void emitBytes(llvm::StringRef) override {
        on_data();
    }
    void emitValueImpl(const llvm::MCExpr *, unsigned, llvm::SMLoc) override {
        on_data();
    }
    void emitFill(const llvm::MCExpr &, uint64_t, llvm::SMLoc) override {
        on_data();
    }
    void emitFill(const llvm::MCExpr &, int64_t, int64_t, llvm::SMLoc) override {
        on_data();
    }

    // Has inline assembly parsed, rather than passed on as text.
    bool isIntegratedAssemblerRequired() const override {
        return true;
    }
    bool emitSymbolAttribute(llvm::MCSymbol *, llvm::MCSymbolAttr) override {
        return true;
    }
    void emitCommonSymbol(llvm::MCSymbol *, uint64_t, llvm::Align) override {}
    void emitZerofill(llvm::MCSection *, llvm::MCSymbol *, uint64_t, llvm::Align,
                      llvm::SMLoc) override {}

  protected:
    // Bytes that are no instruction.
    virtual void on_data() = 0;

    Arena *const arena;
    MachineCode &code;

  private:
    void add_registers(MachineInstruction &decoded, llvm::MCRegister name, bool is_result) const;
    void decode_operands(const llvm::MCInst &instruction, MachineInstruction &decoded) const;

    const llvm::MCInstrInfo &opcodes;
    std::unique_ptr<llvm::MCInstPrinter> printer;
};
