// A large built-in stays a call for most of the optimiser's work. It is optimised already, and as
// one instruction it can be shared between equal calls and lifted out of a loop, which its branches
// would prevent.
#pragma once

#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Cloning.h>

constexpr llvm::StringRef INLINED_LATE = "kanalyze-inlined-late";

inline bool only_computes(const llvm::Instruction &instruction) {
    if (const auto *load = llvm::dyn_cast<llvm::LoadInst>(&instruction)) {
        const auto *table = llvm::dyn_cast<llvm::GlobalVariable>(
            llvm::getUnderlyingObject(load->getPointerOperand()));
        return table && table->isConstant();
    }
    if (const auto *call = llvm::dyn_cast<llvm::CallInst>(&instruction)) {
        llvm::Intrinsic::ID id = call->getIntrinsicID();
        if (id == llvm::Intrinsic::not_intrinsic || id == llvm::Intrinsic::fptosi_sat ||
            id == llvm::Intrinsic::fptoui_sat) // specialise.c has to see these
            return false;
    }
    return !instruction.mayReadOrWriteMemory() && !llvm::isa<llvm::AllocaInst>(instruction);
}

// For a function whose own calls have been inlined. The user's have line information.
inline void consider_inlining_late(llvm::Function &function) {
    enum { FEWEST_INSTRUCTIONS = 48 };
    if (function.getSubprogram() || function.getInstructionCount() < FEWEST_INSTRUCTIONS ||
        function.getReturnType()->isVectorTy() ||
        !llvm::all_of(llvm::instructions(function), only_computes))
        return;
    llvm::SmallVector<std::pair<const llvm::BasicBlock *, const llvm::BasicBlock *>> loops;
    llvm::FindFunctionBackedges(function, loops);
    if (!loops.empty())
        return;
    function.addFnAttr(INLINED_LATE);
    function.setDoesNotAccessMemory();
    function.setDoesNotThrow();
    function.setWillReturn();
    function.setNotConvergent();
}

struct InlineLateBuiltins : llvm::PassInfoMixin<InlineLateBuiltins> {
    // Unrolling has to know a loop's true size, and a constant may settle a loop's count.
    enum Which { FOR_UNROLLING, ALL } which;

    explicit InlineLateBuiltins(Which which) : which(which) {}

    llvm::PreservedAnalyses run(llvm::Function &function,
                                llvm::FunctionAnalysisManager &analyses) const {
        std::vector<llvm::CallInst *> calls;
        for (llvm::Instruction &instruction : llvm::instructions(function))
            if (auto *call = llvm::dyn_cast<llvm::CallInst>(&instruction))
                if (call->getCalledFunction() &&
                    call->getCalledFunction()->hasFnAttribute(INLINED_LATE) &&
                    is_due(*call, analyses))
                    calls.push_back(call);
        // Last first: inlining moves what follows the call to a new block.
        for (llvm::CallInst *call : llvm::reverse(calls)) {
            llvm::InlineFunctionInfo information;
            llvm::InlineFunction(*call, information, false, nullptr, /*InsertLifetime=*/false);
        }
        return calls.empty() ? llvm::PreservedAnalyses::all() : llvm::PreservedAnalyses::none();
    }

  private:
    bool is_due(llvm::CallInst &call, llvm::FunctionAnalysisManager &analyses) const {
        return which == ALL || llvm::any_of(call.args(), llvm::IsaPred<llvm::Constant>) ||
               analyses.getResult<llvm::LoopAnalysis>(*call.getFunction())
                   .getLoopFor(call.getParent());
    }
};
