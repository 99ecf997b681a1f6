// Before Vega, LLVM sets the register m0 afresh for each LDS access, and later merges those
// settings in a time that is cubic in their number. This pass first drops the repeats within each
// block.
#pragma once

#include <llvm/CodeGen/MachineFunctionPass.h>
#include <llvm/CodeGen/TargetInstrInfo.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>

class DropRepeatedM0 final : public llvm::MachineFunctionPass {
  public:
    DropRepeatedM0() : MachineFunctionPass(identity()) {}

    void getAnalysisUsage(llvm::AnalysisUsage &usage) const override {
        usage.setPreservesCFG();
        MachineFunctionPass::getAnalysisUsage(usage);
    }

    bool runOnMachineFunction(llvm::MachineFunction &function) override {
        // LLVM puts the merged settings a little differently without the repeats. Below this
        // many it is quick, and its code stays as Clang's would be.
        enum { FEWEST_REPEATS = 128 };
        std::vector<llvm::MachineInstr *> repeats;
        for (llvm::MachineBasicBlock &block : function)
            find_repeats(block, repeats);
        if (repeats.size() < FEWEST_REPEATS)
            return false;
        for (llvm::MachineInstr *repeat : repeats)
            repeat->eraseFromParent();
        return true;
    }

  private:
    static void find_repeats(llvm::MachineBasicBlock &block,
                             std::vector<llvm::MachineInstr *> &repeats) {
        const llvm::TargetSubtargetInfo &chip = block.getParent()->getSubtarget();
        const llvm::MachineInstr *standing = nullptr;
        for (llvm::MachineInstr &instruction : block) {
            if (standing && instruction.isIdenticalTo(*standing))
                repeats.push_back(&instruction);
            else if (chip.getInstrInfo()->getName(instruction.getOpcode()) == "SI_INIT_M0")
                standing = instruction.getOperand(0).isImm() ? &instruction : nullptr;
            else if (standing && instruction.modifiesRegister(standing->getOperand(1).getReg(),
                                                              chip.getRegisterInfo()))
                standing = nullptr;
        }
    }

    // LLVM tells passes apart by an address.
    static char &identity() {
        static const char place = 0;
        return const_cast<char &>(place);
    }
};
